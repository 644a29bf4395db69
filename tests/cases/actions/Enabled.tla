---- MODULE Enabled ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Up == x < 3 /\ x' = x + 1
Next == Up \/ (~ENABLED Up /\ x' = 0)
Agrees == (ENABLED Up) <=> x < 3
CanGrow == ENABLED Up
====
--- config
INIT Init NEXT Next INVARIANT Agrees
--- expect
verdict: ok
distinct: 4
--- config
INIT Init NEXT Next INVARIANT CanGrow
--- expect
verdict: violated CanGrow
last: x = 3
