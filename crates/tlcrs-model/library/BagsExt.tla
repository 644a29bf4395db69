---- MODULE BagsExt ----
\* Single changes to bags, and folds over them.
LOCAL INSTANCE Bags
LOCAL INSTANCE Integers
LOCAL INSTANCE Folds

BagAdd(B, x) == B (+) SetToBag({x})
BagRemove(B, x) == B (-) SetToBag({x})
BagRemoveAll(B, x) == [kept \in DOMAIN B \ {x} |-> B[kept]]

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
