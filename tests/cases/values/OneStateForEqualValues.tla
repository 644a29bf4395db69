---- MODULE OneStateForEqualValues ----
EXTENDS Naturals
VARIABLE x
Init == x = {1, 2}
Next == x' = 1..2 \/ x' = {2, 1} \/ x' = <<7>> \/ x' = [i \in {1} |-> 7]
====
--- config
INIT Init NEXT Next
--- expect
verdict: ok
generated: 9
distinct: 2
