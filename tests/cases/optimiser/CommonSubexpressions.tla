---- MODULE CommonSubexpressions ----
\* Costly expressions that look alike share results only for equal values in the same roles.
EXTENDS Integers, FiniteSets
VARIABLES row, seen
Init == row = [i \in 1..3 |-> {}] /\ seen = {}
Next == \E i \in 1..3, n \in 1..3 : row' = [row EXCEPT ![i] = @ \cup {n}] /\ seen' = seen \cup {i}
Gaps(S, T) == Cardinality({pair \in {<<a, b>> : a \in S, b \in T} : pair[1] < pair[2]})
Ties(S, T) == Cardinality({pair \in {<<a, b>> : a \in S, b \in T} : pair[1] = pair[2]})
Adds(S, T) == Gaps(S, T) + Gaps(T, S) + Ties(S, T) = Cardinality(S) * Cardinality(T)
ByName == \A i, j \in seen : \A S \in {row[i]}, T \in {row[j]} : Adds(S, T)
ByEntry == Adds(row[1], row[2]) /\ Adds(row[2], row[3])
NeverAll == Gaps(row[1], row[3]) + Gaps(row[3], row[2]) < 6
====
--- config
INIT Init NEXT Next INVARIANTS ByName ByEntry
--- expect
verdict: ok
distinct: 512
--- config
INIT Init NEXT Next INVARIANTS ByName ByEntry NeverAll
--- expect
verdict: violated NeverAll
trace: 8
