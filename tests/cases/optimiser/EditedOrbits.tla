---- MODULE EditedOrbits ----
\* A successor's orbit follows from its edits, also from those that change nothing or undo each other.
\* Of the 44 orbits, the ring with every node marked is out of reach.
EXTENDS TLC
CONSTANT Node
VARIABLES next, marked
Init == next = [n \in Node |-> n] /\ marked = {}
Next == \E a, b \in Node :
    \/ next' = [next EXCEPT ![a] = a, ![b] = a, ![a] = b] /\ UNCHANGED marked
    \/ marked' = (marked \cup {a}) \ {b} /\ UNCHANGED next
    \/ marked' = (marked \ {a}) \cup {b} /\ next' = [next EXCEPT ![a] = b]
Alike == Permutations(Node)
====
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} SYMMETRY Alike
--- expect
verdict: ok
distinct: 43
