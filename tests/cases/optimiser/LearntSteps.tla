---- MODULE LearntSteps ----
\* Under a property of steps, an action's faults still come in the order of its branches.
EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y = 0
Divides == \E d \in {x + 1, x + 2, x + 3} : x' = 6 \div (3 - d) /\ y' = y
Forgets == \E d \in {x + 1, x + 2} : x' = d /\ (d = 1 => y' = y)
Small == [][x' < 6]_x
Grows == [][x' > x]_x
Dividing == Init /\ [][Divides]_<<x, y>>
Forgetting == Init /\ [][Forgets]_<<x, y>>
====
--- config
SPECIFICATION Dividing PROPERTY Small
--- expect
verdict: violated Small
trace: 2
--- config
SPECIFICATION Dividing PROPERTY Grows
--- expect
verdict: error
error: The second argument of \div is 0
--- config
SPECIFICATION Forgetting PROPERTY Grows
--- expect
verdict: error
error: gives no value to y
