---- MODULE Sets ----
EXTENDS Naturals, FiniteSets
ASSUME {3, 1, 2, 1} = 1..3
ASSUME ({1, 2} \cup {3}) \ {2} = {1, 3} /\ {1, 2} \cap {2, 3} = {2}
ASSUME UNION {{1}, {2, 3}} = 1..3 /\ SUBSET {1} = {{}, {1}}
ASSUME {n * n : n \in {m \in 1..4 : m > 2}} = {9, 16}
ASSUME {a + b : <<a, b>> \in {1, 2} \X {10}} = {11, 12}
ASSUME Cardinality([1..2 -> 1..3]) = 9 /\ Cardinality([a : 1..2, b : BOOLEAN]) = 4
ASSUME IsFiniteSet({}) /\ {1} \subseteq 1..2 /\ ~({0} \subseteq 1..2)
====
--- expect
verdict: ok
