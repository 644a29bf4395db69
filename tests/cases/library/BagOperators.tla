---- MODULE BagOperators ----
EXTENDS Bags, BagsExt, Integers, Sequences, FiniteSets
Shop == "pen" :> 2 @@ "ink" :> 1
Small == {[e \in D |-> f[e]] : D \in SUBSET (1..3), f \in [1..3 -> 1..2]}
ASSUME IsABag(Shop) /\ IsABag(EmptyBag) /\ ~IsABag(<<0>>) /\ ~IsABag(<<"one">>)
ASSUME BagToSet(Shop) = {"pen", "ink"} /\ BagCardinality(Shop) = 3
ASSUME BagIn("ink", Shop) /\ ~BagIn("nib", Shop) /\ CopiesIn("pen", Shop) = 2 /\ CopiesIn("nib", Shop) = 0
ASSUME \A A, B \in Small :
    /\ IsABag(A (+) B) /\ IsABag(A (-) B) /\ (A (+) B) (-) B = A
    /\ \A e \in 1..3 : CopiesIn(e, A (+) B) = CopiesIn(e, A) + CopiesIn(e, B)
    /\ (A \sqsubseteq B) = (A (-) B = EmptyBag)
    /\ (A \sqsubseteq B) = (A \in SubBag(B))
    /\ A # B => BagUnion({A, B}) = A (+) B
ASSUME BagOfAll(LAMBDA n : n % 2, <<5, 1, 2>>) = (0 :> 1 @@ 1 :> 7)
ASSUME BagAdd(BagAdd(EmptyBag, 7), 7) = (7 :> 2) /\ BagRemove(7 :> 1, 7) = EmptyBag
ASSUME BagRemoveAll(Shop, "pen") = ("ink" :> 1)
ASSUME SumBag(<<2, 3>>) = 8 /\ ProductBag(<<2, 3>>) = 8
ASSUME FoldBag(Append, <<>>, <<2, 1>>) = <<1, 1, 2>>
ASSUME MapThenFoldBag(+, 0, LAMBDA e : 10 * e, LAMBDA S : CHOOSE e \in S : TRUE, <<2, 1>>) = 40
====
--- expect
verdict: ok
