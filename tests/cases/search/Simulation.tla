---- MODULE Simulation ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Even == x % 2 = 0 /\ x' = x + 1
Odd == x % 2 = 1 /\ x' = x + 1
Next == Even \/ Odd
Small == x < 4
====
--- config
INIT Init NEXT Next INVARIANT Small
--- options
simulate: 5
depth: 3
--- expect
verdict: sampled
exit: 0
--- config
INIT Init NEXT Next INVARIANT Small
--- options
simulate: 5
depth: 4
--- expect
verdict: violated Small
actions: Even Odd Even Odd
