---- MODULE SequencesExt ----
\* Conversions, searches, edits and folds of sequences.
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC

ToSet(s) == NATIVE
ToBag(s) == NATIVE
\* The elements in the order that CHOOSE follows.
SetToSeq(S) == NATIVE
SetToSortSeq(S, before(_, _)) == SortSeq(SetToSeq(S), before)
\* Every ordering of S, and every ordering of each of its subsets.
SetToSeqs(S) == NATIVE
SetToAllKPermutations(S) == UNION {SetToSeqs(part) : part \in SUBSET S}

TupleOf(S, n) == [1..n -> S]
SeqOf(S, n) == UNION {TupleOf(S, length) : length \in 0..n}
BoundedSeq(S, n) == SeqOf(S, n)

Contains(s, e) == NATIVE
\* It compares every two items, since `before` need not be transitive.
IsSorted(s, before(_, _)) == \A early \in 1..Len(s) : \A late \in (early + 1)..Len(s) : before(s[early], s[late])
\* The position in s of the first or last item that passes, or else 0.
SelectInSeq(s, Test(_)) == NATIVE
SelectLastInSeq(s, Test(_)) == NATIVE
SelectInSubSeq(s, from, to, Test(_)) == NATIVE
SelectLastInSubSeq(s, from, to, Test(_)) == NATIVE

LOCAL Take(s, n) == SubSeq(s, 1, n)
LOCAL Drop(s, n) == SubSeq(s, n + 1, Len(s))

Cons(e, s) == <<e>> \o s
Snoc(e, s) == Append(s, e)
Front(s) == Take(s, Len(s) - 1)
Last(s) == s[Len(s)]
Reverse(s) == NATIVE
InsertAt(s, i, e) == Append(Take(s, i - 1), e) \o Drop(s, i - 1)
ReplaceAt(s, i, e) == [s EXCEPT ![i] = e]
RemoveAt(s, i) == Take(s, i - 1) \o Drop(s, i)
Remove(s, e) == SelectSeq(s, LAMBDA item : item # e)
RemoveFirst(s, e) == NATIVE
RemoveFirstMatch(s, Test(_)) == NATIVE
ReplaceAll(s, old, new) == [at \in DOMAIN s |-> IF s[at] = old THEN new ELSE s[at]]

IsPrefix(s, t) == NATIVE
IsStrictPrefix(s, t) == IsPrefix(s, t) /\ Len(s) < Len(t)
IsSuffix(s, t) == Len(s) <= Len(t) /\ s = Drop(t, Len(t) - Len(s))
IsStrictSuffix(s, t) == Len(s) < Len(t) /\ IsSuffix(s, t)
Prefixes(s) == {Take(s, n) : n \in 0..Len(s)}
Suffixes(s) == NATIVE
LongestCommonPrefix(S) == NATIVE
CommonPrefixes(S) == IF S = {} THEN {} ELSE Prefixes(LongestCommonPrefix(S))

\* a modulo b, in 1..b.
SeqMod(a, b) == 1 + ((a - 1) % b)

\* op(item, so far), from the first item on.
FoldSeq(op(_, _), base, s) == NATIVE
\* op(so far, item), from the first item on; or the same over positions.
FoldLeft(op(_, _), base, s) == NATIVE
FoldLeftDomain(op(_, _), base, s) == NATIVE
\* op(item, so far), from the last item back; or the same over positions.
FoldRight(op(_, _), s, base) == NATIVE
FoldRightDomain(op(_, _), s, base) == NATIVE

FlattenSeq(parts) == NATIVE
Zip(s, t) == [at \in 1..(IF Len(t) < Len(s) THEN Len(t) ELSE Len(s)) |-> <<s[at], t[at]>>]

\* The items of two equally long sequences in turn, each in a sequence of its own.
Interleave(s, t) ==
    CASE Len(s) = Len(t) ->
        IF Len(s) = 0 THEN <<s, t>>
        ELSE [at \in 1..2 * Len(s) |-> <<(IF at % 2 = 1 THEN s ELSE t)[(at + 1) \div 2]>>]

\* The runs of adjacent items, and the selections that may skip items.
SubSeqs(s) == UNION {Prefixes(Drop(s, n)) : n \in 0..Len(s)}
AllSubSeqs(s) == NATIVE

\* These seek the run s in t, and put r in its place.
IndexFirstSubSeq(s, t) ==
    CHOOSE at \in 1..(Len(t) - Len(s)) + 1 : s = SubSeq(t, at, (at + Len(s)) - 1)
ReplaceSubSeqAt(i, r, s, t) == Take(t, i - 1) \o r \o Drop(t, (i + Len(s)) - 1)
ReplaceFirstSubSeq(r, s, t) == NATIVE
ReplaceAllSubSeqs(r, s, t) == NATIVE
====
