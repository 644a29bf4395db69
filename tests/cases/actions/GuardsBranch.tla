---- MODULE GuardsBranch ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Before == (x = 0 \/ x >= 0) /\ x' = 0
After == x' = 0 /\ (x = 0 \/ x >= 0)
====
--- config
INIT Init NEXT Before
--- expect
verdict: ok
generated: 3
--- config
INIT Init NEXT After
--- expect
verdict: ok
generated: 2
