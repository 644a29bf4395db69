---- MODULE SeveralBounds ----
\* A quantifier over a variable and a constant set keeps the order of its steps, and the error of either set.
EXTENDS Integers
VARIABLES box, last
None == <<>>
Init == box = {[type |-> "a", n |-> 1], [type |-> "b", n |-> 2], [type |-> "b", n |-> 3]} /\ last = 0
VariableFirst == \E m \in box, i \in 1..2 : m.type = "b" /\ last' = 10 * i + m.n /\ UNCHANGED <<box, None>>
ConstantFirst == \E i \in 1..2, m \in box : m.type = "b" /\ last' = 10 * i + m.n /\ UNCHANGED <<box, None>>
NoConstants == \E m \in last, i \in {} : last' = i /\ UNCHANGED box
Early == last \in {0, 12}
====
--- config
INIT Init NEXT VariableFirst INVARIANT Early
--- expect
verdict: violated Early
last: last = 13
--- config
INIT Init NEXT ConstantFirst INVARIANT Early
--- expect
verdict: violated Early
last: last = 22
--- config
INIT Init NEXT NoConstants
--- expect
verdict: error
at: last
