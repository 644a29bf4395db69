---- MODULE WalkedLabels ----
\* Fair actions that are no disjuncts of Next: one that can be walked, and one that leaves a variable open.
EXTENDS Integers
VARIABLES x, y
vars == <<x, y>>
Init == x = 0 /\ y = 0
Up == x < 3 /\ x' = x + 1 /\ y' \in {y, 1 - y}
Flip == y' = 1 - y /\ UNCHANGED x
Reset == x' = 0 /\ UNCHANGED y
Spec == Init /\ [][(Up \/ Flip \/ Reset) /\ x' + y' < 9]_vars /\ WF_vars(Up /\ y' = y)
Climbs == []<><<Up>>_vars \/ <>[](x = 3)
ClimbsOrFlips == []<><<x' = x + 1>>_vars \/ <>[](x = 3)
KeepsFlipping == []<><<Flip>>_vars \/ <>[](x = 3)
====
--- config
SPECIFICATION Spec PROPERTIES Climbs ClimbsOrFlips
--- expect
verdict: ok
distinct: 8
--- config
SPECIFICATION Spec PROPERTY KeepsFlipping
--- expect
verdict: violated KeepsFlipping
cycle: back
