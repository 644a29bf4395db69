---- MODULE Bags ----
\* A bag is a function from its elements to their numbers of copies, which are positive.
EXTENDS TLC
LOCAL INSTANCE Naturals

EmptyBag == NATIVE
IsABag(B) == NATIVE
BagToSet(B) == NATIVE
SetToBag(S) == NATIVE
BagIn(e, B) == NATIVE
CopiesIn(e, B) == NATIVE
BagCardinality(B) == NATIVE
A (+) B == NATIVE
A (-) B == NATIVE
A \sqsubseteq B == NATIVE
BagUnion(S) == NATIVE
\* The image of B under F, with the copies of elements that have the same image added up.
BagOfAll(F(_), B) == NATIVE

\* Every bag that B contains.
SubBag(B) ==
    LET over[rest \in SUBSET DOMAIN B] ==
            IF rest = {} THEN {EmptyBag}
            ELSE LET e == CHOOSE e \in rest : TRUE
                     without == over[rest \ {e}]
                 IN without \cup {(e :> n) @@ part : n \in 1..B[e], part \in without}
    IN CASE IsABag(B) -> over[DOMAIN B]
====
