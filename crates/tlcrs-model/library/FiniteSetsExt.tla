---- MODULE FiniteSetsExt ----
\* Folds, sums, extremes and selections of finite sets.
EXTENDS Integers, FiniteSets, Folds, Functions

\* op(element, so far), from the least element up.
FoldSet(op(_, _), base, S) == NATIVE
ReduceSet(op(_, _), S, base) == FoldSet(op, base, S)
SumSet(S) == NATIVE
ProductSet(S) == FoldSet(LAMBDA a, b : a * b, 1, S)
MapThenSumSet(f(_), S) == FoldSet(LAMBDA e, sum : f(e) + sum, 0, S)
Max(S) == NATIVE
Min(S) == NATIVE

FlattenSet(S) == UNION S
SymDiff(A, B) == (A \cup B) \ (A \cap B)
\* The number of elements that satisfy P.
Quantify(S, P(_)) == NATIVE
\* The subsets that have k elements.
kSubset(k, S) == NATIVE

\* The sets that result from picking one element of each of Sets.
Choices(Sets) ==
    FoldSet(LAMBDA S, picks : {picked \cup {e} : picked \in picks, e \in S}, {{}}, Sets)

\* It fails unless exactly one element satisfies P.
ChooseUnique(S, P(_)) ==
    LET matches == {e \in S : P(e)} IN CHOOSE e \in matches : matches = {e}
====
