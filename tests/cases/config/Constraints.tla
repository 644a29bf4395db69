---- MODULE Constraints ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = x + 1 \/ x' = x + 2
Small == x < 3
Slow == x' = x + 1
====
--- config
INIT Init NEXT Next CONSTRAINT Small
--- expect
verdict: ok
generated: 7
distinct: 3
depth: 2
--- config
INIT Init NEXT Next CONSTRAINT Small ACTION_CONSTRAINT Slow
--- expect
verdict: ok
distinct: 3
depth: 3
--- config
\* A state that a constraint rejects must still satisfy the invariants.
INIT Init NEXT Next CONSTRAINT Small INVARIANT Small
--- expect
verdict: violated Small
last: x = 3
