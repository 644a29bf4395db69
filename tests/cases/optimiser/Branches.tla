---- MODULE Branches ----
\* The whole action reads every variable, so its key soon gives way to those of its branches.
EXTENDS Naturals
CONSTANT Bad
VARIABLES a, b, c
Init == a = 0 /\ b = 0 /\ c = {}
Step == /\ a + b < 40
        /\ LET room == 19 - a
           IN IF a % 2 = 0 \/ b > 0
                 THEN \/ room > 0 /\ a' = a + 1 /\ UNCHANGED <<b, c>>
                      \/ (b < 19 \/ b < 3) /\ b' = b + 1 /\ UNCHANGED <<a, c>>
                      \/ \E n \in 1..5 : c' = c \cup {n} /\ UNCHANGED <<a, b>>
                      \/ <<a, b, c>> = Bad /\ a' = 1 \div (room - room) /\ UNCHANGED <<b, c>>
                 ELSE a' = a + 1 /\ UNCHANGED <<b, c>>
Never == <<0, 99, {}>>
Late == <<18, 17, 1..4>>
====
--- config
INIT Init NEXT Step CONSTANT Bad <- Never CHECK_DEADLOCK FALSE
--- expect
verdict: ok
--- config
INIT Init NEXT Step CONSTANT Bad <- Late CHECK_DEADLOCK FALSE
--- expect
verdict: error
trace: 40
