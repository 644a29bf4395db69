---- MODULE Increments ----
\* An invariant that looks only at what a step has added still sees each way in which that step can break it.
EXTENDS Integers, Sequences
VARIABLES set, log
Init == set = 1..6 /\ log = <<1, 2, 3, 4, 5, 6>>
Grow == \E n \in 7..10 : set' = set \cup {n} /\ UNCHANGED log
Shrink == \E n \in {3, 7} : set' = set \ {n} /\ UNCHANGED log
Write == Len(log) < 8 /\ \E n \in 6..8 : log' = Append(log, n) /\ UNCHANGED set
Rewrite == Len(log) = 8 /\ log' = [log EXCEPT ![2] = 9] /\ UNCHANGED set
Next == Grow \/ Shrink \/ Write \/ Rewrite

Holds == \A a, b \in set : a + b <= 20 /\ \A i \in DOMAIN log : log[i] < 10
NewOnTheLeft == \A a, b \in set : ~(a = 10 /\ b = 1)
NewOnTheRight == \A a \in set : \A b \in set : ~(a = 1 /\ b = 10)
NewWithItself == ~ \E a, b \in set : a = 10 /\ b = 10
LostWitness == \A a \in set : a = 4 => \E b \in set : b = a - 1
RewrittenNeighbour == \A i \in 3..Len(log) : i > 3 \/ log[i - 1] <= log[i]
MovingEnd == \A i \in 1..Len(log) : i > 1 \/ log[Len(log)] < 8
NewFails == \A a \in set : 12 \div (10 - a) >= 0
====
--- config
INIT Init NEXT Next INVARIANT Holds
--- expect
verdict: ok
generated: 5185
distinct: 704
--- config
INIT Init NEXT Next INVARIANT NewOnTheLeft
--- expect
verdict: violated NewOnTheLeft
trace: 2
--- config
INIT Init NEXT Next INVARIANT NewOnTheRight
--- expect
verdict: violated NewOnTheRight
trace: 2
--- config
INIT Init NEXT Next INVARIANT NewWithItself
--- expect
verdict: violated NewWithItself
trace: 2
--- config
INIT Init NEXT Next INVARIANT LostWitness
--- expect
verdict: violated LostWitness
trace: 2
--- config
INIT Init NEXT Next INVARIANT RewrittenNeighbour
--- expect
verdict: violated RewrittenNeighbour
trace: 4
--- config
INIT Init NEXT Next INVARIANT MovingEnd
--- expect
verdict: violated MovingEnd
trace: 2
--- config
INIT Init NEXT Next INVARIANT NewFails
--- expect
verdict: error
at: 12 \div (10 - a)
trace: 2
