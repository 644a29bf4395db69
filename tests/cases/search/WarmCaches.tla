---- MODULE WarmCaches ----
\* Each check meets one key of a cache in states that a part of the key, if left out, would confuse.
EXTENDS Naturals, FiniteSets
VARIABLES msgs, clock, n
vars == <<msgs, clock, n>>
Init == msgs = {} /\ clock = [p \in 1..3 |-> 0] /\ n = 0

Send == \E p \in 1..3, t \in 0..2 : msgs' = msgs \cup {[to |-> p, t |-> t]} /\ UNCHANGED <<clock, n>>
Receive == \E m \in msgs : clock[m.to] = m.t /\ clock' = [clock EXCEPT ![m.to] = @ + 1] /\ UNCHANGED <<msgs, n>>
Rounds == Send \/ Receive

Tick == \E p \in 1..3 : clock' = [clock EXCEPT ![p] = (@ + 1) % 4] /\ UNCHANGED <<msgs, n>>
Count == n' = (n + 1) % 5 /\ UNCHANGED <<msgs, clock>>
Plain == Tick \/ Count
\* The second conjunct is a test of the whole variable.
Retest == Send \/ (msgs' = msgs \cup {[to |-> 1, t |-> 0]} /\ UNCHANGED vars)
Guarded == Plain \/ (clock[2] = 3 /\ 6 \div (4 - n) = 0 /\ UNCHANGED vars) \/ (6 \div (4 - n) = 9 /\ UNCHANGED vars)

Together == clock[1] + n < 6
Late == [][n' > n => clock[1] + clock[2] < 6]_vars
====
--- config
INIT Init NEXT Rounds
--- expect
verdict: ok
distinct: 3375
--- config
INIT Init NEXT Retest
--- expect
verdict: ok
generated: 4865
--- config
INIT Init NEXT Plain CONSTRAINT Together
--- expect
verdict: ok
distinct: 272
--- config
INIT Init NEXT Plain PROPERTY Late
--- expect
verdict: violated Late
trace: 8
--- config
INIT Init NEXT Guarded
--- expect
verdict: error
trace: 5
