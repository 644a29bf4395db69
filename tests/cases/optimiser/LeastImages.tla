---- MODULE LeastImages ----
\* Under a VIEW, the state that stands for an orbit is its least image, also where the first variables tie.
EXTENDS TLC, FiniteSets
CONSTANT Node
VARIABLES marked, next, steps
Init == marked = {} /\ next = [n \in Node |-> n] /\ steps = {}
Next == \E a, b \in Node :
    \/ next' = [next EXCEPT ![a] = b] /\ UNCHANGED marked /\ steps' = {[from |-> a, to |-> b]}
    \/ marked' = marked \cup {a} /\ UNCHANGED <<next, steps>>
Alike == Permutations(Node)
Shape == <<marked, next>>
====
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} SYMMETRY Alike VIEW Shape
--- expect
verdict: ok
distinct: 44
