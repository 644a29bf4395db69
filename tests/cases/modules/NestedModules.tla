---- MODULE NestedModules ----
EXTENDS Naturals
Base == 10
  ---- MODULE Inner ----
  CONSTANT Step
  LOCAL Hidden == Base + Step
  Shown == Hidden
  ====
  ---- MODULE Outer ----
  CONSTANT Step
  Deep(n) == INSTANCE Inner WITH Step <- Step * n
  ====
One == INSTANCE Inner WITH Step <- 1
Any(k) == INSTANCE Outer WITH Step <- k
Hidden == "the root's"
ASSUME One!Shown = 11 /\ Any(2)!Deep(3)!Shown = 16
ASSUME \A k \in 1..3 : LET L == INSTANCE Inner WITH Step <- k IN L!Shown = 10 + k
====
--- expect
verdict: ok
