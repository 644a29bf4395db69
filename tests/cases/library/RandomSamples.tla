---- MODULE RandomSamples ----
EXTENDS Randomization, FiniteSets, Naturals, TLC
Huge == [1..40 -> 1..9]
ASSUME \A k \in 0..6 : LET S == RandomSubset(k, 1..6) IN Cardinality(S) = k /\ S \subseteq 1..6
ASSUME LET S == RandomSubset(50, Huge) IN Cardinality(S) = 50 /\ S \subseteq Huge
ASSUME RandomSetOfSubsets(9, 4, 1..4) = {1..4} /\ RandomSubsetSet(9, "0", 1..4) = {{}}
\* Each draw is a new one, so none may be folded or remembered.
ASSUME Cardinality({RandomSubset(1, 1..1000) : draw \in 1..20}) > 10
ASSUME Cardinality({RandomElement(1..1000) : draw \in 1..20}) > 10
\* A constant definition is drawn once.
Once == RandomSubset(1, 1..1000)
ASSUME Cardinality({Once : draw \in 1..20}) = 1
====
--- expect
verdict: ok
