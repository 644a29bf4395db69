---- MODULE ExceptInGuard ----
\* A guard that applies a changed function sees the change. TLC takes the body of the original.
EXTENDS Integers
VARIABLE x
Init == x = 0
Next == [[k \in {x} |-> FALSE] EXCEPT ![x] = TRUE][x] /\ x' = 1 - x
====
--- config
INIT Init NEXT Next
--- expect
verdict: ok
generated: 3
distinct: 2
