---- MODULE Assignment ----
EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y = 0
Set(v, e) == v' = e
ByName == Set(x, (x + 1) % 3) /\ UNCHANGED y
FromSet == x' \in 0..2 /\ y' = x'
SecondIsATest == x' \in 0..2 /\ x' = 1 /\ UNCHANGED <<y>>
Branches == IF x = 0 THEN x' = 1 /\ y' = y ELSE CASE x = 1 -> x' = 2 /\ y' = 9 [] OTHER -> UNCHANGED <<x, y>>
====
--- config
INIT Init NEXT ByName
--- expect
verdict: ok
generated: 4
distinct: 3
depth: 3
--- config
INIT Init NEXT FromSet
--- expect
verdict: ok
generated: 10
distinct: 3
--- config
INIT Init NEXT SecondIsATest
--- expect
verdict: ok
generated: 3
distinct: 2
--- config
INIT Init NEXT Branches
--- expect
verdict: ok
generated: 4
distinct: 3
