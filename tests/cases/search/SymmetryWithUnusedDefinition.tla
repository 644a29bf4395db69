---- MODULE SymmetryWithUnusedDefinition ----
\* A call with constant arguments is no constant if its operator mentions a bound name, even where that is never used.
EXTENDS Integers, TLC
CONSTANT Node
VARIABLE up
Init == up = {}
Next == \E n \in Node : up' = up \cup {n}
Counted == \A n \in up :
    LET RECURSIVE Down(_)
        Down(k) == IF k = 0 THEN 0 ELSE LET unused == n IN Down(k - 1)
    IN Down(2) = 0
Alike == Permutations(Node)
====
--- config
INIT Init NEXT Next CONSTANT Node = {n1, n2, n3} SYMMETRY Alike INVARIANT Counted
--- expect
verdict: ok
distinct: 4
