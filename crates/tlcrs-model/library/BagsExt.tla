---- MODULE BagsExt ----
\* Single changes to bags, and folds over them.
LOCAL INSTANCE Bags
LOCAL INSTANCE Integers
LOCAL INSTANCE Folds

BagAdd(B, x) == IF x \in DOMAIN B THEN [B EXCEPT ![x] = @ + 1] ELSE B @@ (x :> 1)
BagRemoveAll(B, x) == [kept \in DOMAIN B \ {x} |-> B[kept]]
BagRemove(B, x) ==
    IF x \notin DOMAIN B THEN B ELSE IF B[x] = 1 THEN BagRemoveAll(B, x) ELSE [B EXCEPT ![x] = @ - 1]

\* op(so far, element), once for each copy, from the least element up.
FoldBag(op(_, _), base, B) == NATIVE
SumBag(B) == FoldBag(+, 0, B)
ProductBag(B) == FoldBag(LAMBDA a, b : a * b, 1, B)

\* As in TLC, the copies of each element are folded from base first, and choose has no say.
MapThenFoldBag(op(_, _), base, f(_), choose(_), B) ==
    LET Copies(e) == FoldBag(LAMBDA sofar, copy : op(sofar, f(copy)), base, [only \in {e} |-> B[e]])
        Least(S) == CHOOSE e \in S : TRUE
    IN MapThenFoldSet(op, base, Copies, Least, DOMAIN B)
====
