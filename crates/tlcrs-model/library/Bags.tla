---- MODULE Bags ----
\* A bag is a function from its elements to their numbers of copies, which are positive.
EXTENDS TLC
LOCAL INSTANCE Naturals

\* The sum of count(e) over the elements of S.
LOCAL Total(S, count(_)) ==
    LET of[rest \in SUBSET S] ==
            IF rest = {} THEN 0
            ELSE LET e == CHOOSE e \in rest : TRUE IN count(e) + of[rest \ {e}]
    IN of[S]

\* The bag with count(e) copies of each element of S.
LOCAL Counted(S, count(_)) == [e \in {e \in S : count(e) > 0} |-> count(e)]

EmptyBag == <<>>
IsABag(B) == \A e \in DOMAIN B : B[e] \in Nat \ {0}
BagToSet(B) == DOMAIN B
SetToBag(S) == [e \in S |-> 1]
BagIn(e, B) == e \in DOMAIN B
CopiesIn(e, B) == IF e \in DOMAIN B THEN B[e] ELSE 0
BagCardinality(B) == Total(DOMAIN B, LAMBDA e : B[e])

A (+) B == [e \in DOMAIN A \cup DOMAIN B |-> CopiesIn(e, A) + CopiesIn(e, B)]
A (-) B == Counted(DOMAIN A, LAMBDA e : A[e] - CopiesIn(e, B))
A \sqsubseteq B == \A e \in DOMAIN A : A[e] <= CopiesIn(e, B)

BagUnion(S) == [e \in UNION {DOMAIN B : B \in S} |-> Total(S, LAMBDA B : CopiesIn(e, B))]

\* The image of B under F, with the copies of elements that have the same image added up.
BagOfAll(F(_), B) ==
    [image \in {F(e) : e \in DOMAIN B} |->
        Total({e \in DOMAIN B : F(e) = image}, LAMBDA e : B[e])]

\* Every bag that B contains.
SubBag(B) ==
    LET over[rest \in SUBSET DOMAIN B] ==
            IF rest = {} THEN {EmptyBag}
            ELSE LET e == CHOOSE e \in rest : TRUE
                     without == over[rest \ {e}]
                 IN without \cup {(e :> n) @@ part : n \in 1..B[e], part \in without}
    IN over[DOMAIN B]
====
