---- MODULE View ----
\* A VIEW may leave out a history, even one that a constraint reads, but not what a guard or an invariant reads.
EXTENDS Naturals
VARIABLES x, steps
Init == x = 0 /\ steps = 0
Turn == x' = (x + 1) % 3 /\ steps' = steps + 1
Gated == Turn \/ (x = 1 /\ steps # 7 /\ x' = 0 /\ UNCHANGED steps)
OnlyX == x
Small == x < 3
Few == steps < 5
====
--- config
INIT Init NEXT Turn VIEW OnlyX INVARIANT Small
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Turn VIEW OnlyX INVARIANT Small CONSTRAINT Few
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Gated VIEW OnlyX INVARIANT Small
--- expect
verdict: ok
warnings: 1
warning: a step of Gated
--- config
INIT Init NEXT Turn VIEW OnlyX INVARIANT Few
--- expect
verdict: ok
warnings: 1
warning: the second violates Few
