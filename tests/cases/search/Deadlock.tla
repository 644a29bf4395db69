---- MODULE Deadlock ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x < 2 /\ x' = x + 1
Spec == Init /\ [][Next]_x
Idling == Next \/ (x = 2 /\ UNCHANGED x)
====
--- config
SPECIFICATION Spec
--- expect
verdict: deadlock
exit: 11
trace: 3
--- config
SPECIFICATION Spec CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 3
--- config
INIT Init NEXT Idling
--- expect
verdict: ok
generated: 4
