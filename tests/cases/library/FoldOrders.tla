---- MODULE FoldOrders ----
EXTENDS SequencesExt
ASSUME FoldSet(Snoc, <<>>, {3, 1, 2}) = <<1, 2, 3>>
ASSUME FoldSet(Cons, <<>>, SUBSET {1}) = <<{1}, {}>>
ASSUME Len(FoldSet(Cons, <<>>, 1..500)) = 500
ASSUME FoldSet(+, 0, 1..1100000) = SumSet(1..1100000)
ASSUME ReduceSet(Cons, {1, 2}, <<0>>) = <<2, 1, 0>>
ASSUME FoldFunction(Snoc, <<>>, 5 :> 1 @@ 4 :> 2) = <<2, 1>>
ASSUME FoldFunctionOnSet(Snoc, <<>>, [n \in Nat |-> n * n], {3, 2}) = <<4, 9>>
ASSUME FoldSeq(Cons, <<>>, <<7, 8, 9>>) = <<9, 8, 7>>
ASSUME FoldLeft(-, 100, <<1, 2>>) = 97 /\ FoldRight(-, <<1, 2>>, 100) = 99
ASSUME FoldLeftDomain(Append, <<>>, <<7, 7>>) = <<1, 2>> /\ FoldRightDomain(Snoc, <<7, 7>>, <<>>) = <<2, 1>>
ASSUME MapThenFoldSet(Cons, <<>>, LAMBDA n : -n, Max, 1..3) = <<-3, -2, -1>>

VARIABLE s
Init == s = <<>>
Next == Len(s) < 4 /\ \E n \in 1..2 : s' = Append(s, n) /\ FoldLeft(+, 0, s') <= 6
Scaled == FoldSet(LAMBDA i, sum : s[i] + sum, 0, DOMAIN s) = SumFunction(s)
====
--- config
INIT Init NEXT Next INVARIANT Scaled CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 26
