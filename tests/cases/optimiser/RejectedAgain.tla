---- MODULE RejectedAgain ----
\* A state outside the constraints is checked once, and one that differs only outside the VIEW is another state.
EXTENDS Integers
VARIABLES a, b, note
Init == a = 0 /\ b = 0 /\ note = 0
Next == \/ a' = a + 1 /\ b' \in 0..b /\ note' = (IF b = 5 THEN 1 ELSE 0)
        \/ b' = b + 1 /\ UNCHANGED a /\ note' = 0
Inside == a < 3 /\ b < 6
Seen == <<a, b>>
Bounded == a + b + note <= 9
Unnoted == ~(a = 3 /\ b = 0 /\ note = 1)
====
--- config
INIT Init NEXT Next CONSTRAINT Inside INVARIANT Bounded
--- expect
verdict: ok
generated: 136
distinct: 30
--- config
INIT Init NEXT Next CONSTRAINT Inside VIEW Seen INVARIANT Unnoted
--- expect
verdict: violated Unnoted
trace: 9
