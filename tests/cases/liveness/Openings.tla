---- MODULE Openings ----
\* A property that depends on the first state, in a graph where later states look like first ones.
EXTENDS Naturals
VARIABLE x
Init == x \in {4, 7}
Next == x >= 2 /\ x' = x - 2
Spec == Init /\ [][Next]_x /\ WF_x(Next)
Parity == IF x % 2 = 0 THEN <>(x = 0) ELSE <>(x = 1)
Crossed == IF x % 2 = 0 THEN <>(x = 0) ELSE <>(x = 2)
NoSuchStart == x = 5 => <>(x = 0)
Settles == x = 4 => <>[](x = 0)
Unsettled == x = 7 => <>[](x = 0)
====
--- config
SPECIFICATION Spec PROPERTIES Parity NoSuchStart Settles CHECK_DEADLOCK FALSE
--- expect
verdict: ok
--- config
SPECIFICATION Spec PROPERTY Crossed CHECK_DEADLOCK FALSE
--- expect
verdict: violated Crossed
trace: 4
cycle: stuttering
--- config
SPECIFICATION Spec PROPERTY Unsettled CHECK_DEADLOCK FALSE
--- expect
verdict: violated Unsettled
trace: 4
