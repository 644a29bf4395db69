---- MODULE Choose ----
\* A CHOOSE under SYMMETRY warns only if its pick makes a difference.
EXTENDS Naturals, TLC
CONSTANT Ids
VARIABLES used, marked, count
Init == used = {} /\ marked = {} /\ count = 0
Swaps == Permutations(Ids)
Fresh == used # Ids /\ used' = used \cup {CHOOSE id \in Ids \ used : TRUE} /\ UNCHANGED <<marked, count>>
Mark == \E id \in used : marked' = {id} /\ UNCHANGED <<used, count>>
RECURSIVE Size(_)
Size(set) == IF set = {} THEN 0 ELSE 1 + Size(set \ {CHOOSE id \in set : TRUE})
Count == count' = Size(used) /\ UNCHANGED <<used, marked>>
Drop == used # {} /\ used' = used \ {CHOOSE id \in used : TRUE} /\ UNCHANGED <<marked, count>>
Harmless == Fresh \/ Mark \/ Count
Harmful == Harmless \/ Drop
Small == count < 9
====
--- config
INIT Init NEXT Harmless INVARIANT Small SYMMETRY Swaps CONSTANT Ids = {a, b, c}
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Harmful INVARIANT Small SYMMETRY Swaps CONSTANT Ids = {a, b, c}
--- expect
verdict: ok
warnings: 1
warning: a step of Drop
--- config
INIT Init NEXT Harmful INVARIANT Small CONSTANT Ids = {a, b, c}
--- expect
verdict: ok
warnings: 0
