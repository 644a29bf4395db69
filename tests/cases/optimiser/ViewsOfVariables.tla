---- MODULE ViewsOfVariables ----
\* The least image is found from all variables in their order, so a variable outside the VIEW may decide it.
EXTENDS TLC, FiniteSets
CONSTANT Node
VARIABLES first, marked, next, last
Init == first = {} /\ marked = {} /\ next = [n \in Node |-> n] /\ last = {}
Next == \E a, b \in Node :
    \/ next' = [next EXCEPT ![a] = b] /\ first' = {b} /\ UNCHANGED <<marked, last>>
    \/ marked' = marked \cup {a} /\ last' = {b} /\ UNCHANGED <<first, next>>
Alike == Permutations(Node)
middle == <<marked, next>>
WithoutFirst == <<middle, last>>
WithoutLast == [first |-> first, rest |-> middle]
====
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} VIEW middle
--- expect
verdict: ok
generated: 3889
distinct: 216
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} SYMMETRY Alike VIEW middle
--- expect
verdict: ok
generated: 1585
distinct: 88
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} SYMMETRY Alike VIEW WithoutFirst
--- expect
verdict: ok
generated: 3871
distinct: 215
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} SYMMETRY Alike VIEW WithoutLast
--- expect
verdict: ok
generated: 1693
distinct: 94
