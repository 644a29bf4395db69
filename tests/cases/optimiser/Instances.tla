---- MODULE Instances ----
\* An element that has passed an invariant is checked again when an entry that it selects changes.
EXTENDS Naturals
VARIABLES sent, clock, limit
Procs == {"a", "b"}
Init == sent = {} /\ clock = [p \in Procs |-> 0] /\ limit = 9
Send(p) == sent' = sent \cup {[to |-> p, at |-> clock[p]]} /\ UNCHANGED <<clock, limit>>
Tick(p) == clock[p] < 3 /\ clock' = [clock EXCEPT ![p] = @ + 1] /\ UNCHANGED <<sent, limit>>
Next == \E p \in Procs : Send(p) \/ Tick(p)
Tighten == Next \/ (clock["b"] = 1 /\ limit' = 0 /\ UNCHANGED <<sent, clock>>)
Age(m) == clock[m.to] - m.at
Sane(m) == m.at <= clock[m.to] /\ clock[m.to] <= 3 /\ m.at + clock[m.to] <= 6
Past == \A m \in sent : Sane(m) /\ Age(m) <= limit
Recent == \A m \in sent : Sane(m) /\ Age(m) < 3
Divides == \A m \in sent : Sane(m) /\ 6 \div (3 - Age(m)) > 0
====
--- config
INIT Init NEXT Next INVARIANT Past
--- expect
verdict: ok
distinct: 900
--- config
INIT Init NEXT Next INVARIANT Recent
--- expect
verdict: violated Recent
trace: 5
--- config
INIT Init NEXT Tighten INVARIANT Past
--- expect
verdict: violated Past
trace: 4
last: limit = 0
--- config
INIT Init NEXT Next INVARIANT Divides
--- expect
verdict: error
at: 6 \div (3 - Age(m))
