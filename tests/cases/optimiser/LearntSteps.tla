---- MODULE LearntSteps ----
\* Under a property of steps, an action's faults still come in the order of its branches.
EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y = 0
Divides == \E d \in {x + 1, x + 2, x + 3} : x' = 6 \div (3 - d) /\ y' = y
Forgets == \E d \in {x + 1, x + 2} : x' = d /\ (d = 1 => y' = y)
Endless == \E k \in {x, x + 1} :
             IF k = 0 THEN x' = 1 /\ y' = y
             ELSE \E a, b, c, d \in 1..1000 : (a * b + c * d + x) % 7 = 8 /\ x' = a /\ y' = y
Ratio == [][x' \div x > 0]_x
Searching == Init /\ [][Endless]_<<x, y>>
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
SPECIFICATION Searching PROPERTY Ratio
--- expect
verdict: error
error: The second argument of \div is 0
--- config
SPECIFICATION Forgetting PROPERTY Grows
--- expect
verdict: error
error: gives no value to y
