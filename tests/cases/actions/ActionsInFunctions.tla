---- MODULE ActionsInFunctions ----
EXTENDS Naturals
VARIABLE x
From[i \in 0..3] == IF i = 3 THEN x' = 0 ELSE x' = i \/ From[i + 1]
Jump[a, b \in 0..2] == x = a /\ x' = a + b
Init == x = 0
Next == From[1]
Hop == Jump[0, 2] \/ [i \in {1} |-> x' = i][1]
Stray == Jump[3, x]
CanJump == (ENABLED Jump[1, 1]) <=> x = 1
====
--- config
INIT Init NEXT Next INVARIANT CanJump
--- expect
verdict: ok
generated: 10
distinct: 3
--- config
INIT Init NEXT Hop
--- expect
verdict: ok
generated: 5
distinct: 3
--- config
INIT Init NEXT Stray
--- expect
verdict: error
error: not in the domain
