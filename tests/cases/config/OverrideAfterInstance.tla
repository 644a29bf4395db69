---- MODULE OverrideAfterInstance ----
EXTENDS TLC
INSTANCE Base WITH K <- 2
Few == 0..2
ASSUME PrintT(<<Size, Twice, Counts>>)
====
--- module Base
---- MODULE Base ----
EXTENDS Naturals
CONSTANT K
Size == 1
Twice == K * Size
Counts == 5 \in Nat
====
--- config
CONSTANTS Size = 7 Nat <- Few
--- expect
verdict: ok
printed: <<7, 2, FALSE>>
--- config
CONSTANTS Size = [Base] 7
--- expect
verdict: ok
printed: <<7, 14, TRUE>>
--- config
CONSTANTS K = [Base] 7
--- expect
verdict: error
error: an INSTANCE gives `K` its meaning
