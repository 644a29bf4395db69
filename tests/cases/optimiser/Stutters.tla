---- MODULE Stutters ----
\* States that differ in `noise` alone share the labels of their steps, the stuttering one too.
EXTENDS Naturals
VARIABLES x, noise
vars == <<x, noise>>
Init == x = 0 /\ noise \in 1..5
Step == x < 3 /\ x' = x + 1 /\ UNCHANGED noise
Twin == x < 3 /\ x' = x + 1 /\ noise' = noise
Idle == x = 3 /\ UNCHANGED vars
Spec == Init /\ [][Step \/ Twin \/ Idle]_vars /\ WF_x(Step)
OnlyNoise == Init /\ [][Step \/ Twin \/ Idle]_vars /\ WF_noise(Step)
Never == x = 9 /\ UNCHANGED vars
Undefined == Init /\ [][Step \/ Never]_vars /\ SF_<<6 \div x>>(Never)
Rests == <>[][x' = 0]_x
Moves == []<><<x' > x>>_x
TwinIsFair == WF_x(Twin)
Ends == <>(x = 3)
====
--- config
SPECIFICATION Spec PROPERTIES Rests TwinIsFair Ends
--- expect
verdict: ok
distinct: 20
--- config
SPECIFICATION Spec PROPERTY Moves
--- expect
verdict: violated Moves
cycle: stuttering
--- config
SPECIFICATION Undefined PROPERTY Ends CHECK_DEADLOCK FALSE
--- expect
verdict: error
error: The second argument of \div is 0
--- config
SPECIFICATION OnlyNoise PROPERTIES Rests Ends
--- expect
verdict: violated Ends
