---- MODULE Formulas ----
EXTENDS Naturals
VARIABLE x
\* 0, then 1 2 3 for ever.
Next == x' = (x % 3) + 1
Spec == x = 0 /\ [][Next]_x /\ WF_x(Next)
Recurs == \A n \in 1..3 : []<>(x = n)
Leaves == <>[](x > 0)
Follows == (x = 1) ~> (x = 3)
Either == <>(x = 9) \/ ~<>[](x = 1)
Implies == <>(x = 9) => [](x = 0)
Steps == []<><<x' = 1>>_x
Returns == (x = 1) ~> (x = 0)
Settles == \E n \in 0..3 : <>[](x = n)
====
--- config
SPECIFICATION Spec PROPERTIES Recurs Leaves Follows Either Implies Steps
--- expect
verdict: ok
distinct: 4
--- config
SPECIFICATION Spec PROPERTIES Follows Returns
--- expect
verdict: violated Returns
cycle: back
--- config
SPECIFICATION Spec PROPERTIES Recurs Settles
--- expect
verdict: violated Settles
