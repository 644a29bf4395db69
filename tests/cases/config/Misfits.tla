---- MODULE Misfits ----
VARIABLE x
Init == x = 0
Next == x' = x
Spec == Init /\ [][Next]_x
====
--- config
INIT Init NEXT Next INVARIANT Missing
--- expect
verdict: error
exit: 151
at: Missing
--- config
SPECIFICATION Spec INIT Init NEXT Next
--- expect
verdict: error
exit: 151
--- config
SPECIFICATION Spec PROPERTY Next
--- expect
verdict: error
exit: 151
--- config
SPECIFICATION Spec CHECK_DEADLOCK sometimes
--- expect
verdict: error
exit: 255
