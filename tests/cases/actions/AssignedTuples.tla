---- MODULE AssignedTuples ----
EXTENDS Integers
VARIABLES p, q
vars == <<p, q>>
Init == vars = <<0, 1>>
InitFromSet == <<p, q>> \in {0, 1} \X {5}
Swap == vars' = <<q, p>>
Spelt == <<p', <<q', p>>>> = <<q, <<p, 0>>>>
Pick == vars' \in {<<p, q>>, <<2, 3>>, <<1, 2, 3>>}
Half == p' = q /\ vars' = <<1, p>>
NoTuple == vars' = 3
====
--- config
INIT Init NEXT Swap
--- expect
verdict: ok
distinct: 2
--- config
INIT InitFromSet NEXT Swap
--- expect
verdict: ok
distinct: 4
--- config
INIT Init NEXT Spelt
--- expect
verdict: deadlock
trace: 2
--- config
INIT Init NEXT Pick
--- expect
verdict: ok
distinct: 2
--- config
INIT Init NEXT Half
--- expect
verdict: deadlock
trace: 2
--- config
INIT Init NEXT NoTuple
--- expect
verdict: error
