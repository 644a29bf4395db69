---- MODULE SequenceHelpers ----
EXTENDS SequencesExt
Words == SeqOf(1..2, 3)
Even(n) == n % 2 = 0
ASSUME Cardinality(Words) = 15 /\ TupleOf({0}, 2) = {<<0, 0>>}
ASSUME SetToSeq({9, 3, 5}) = <<3, 5, 9>> /\ SetToSortSeq({9, 3, 5}, >) = <<9, 5, 3>>
ASSUME SetToSeqs({4, 6}) = {<<4, 6>>, <<6, 4>>} /\ Cardinality(SetToAllKPermutations(1..4)) = 65
ASSUME ToSet(<<6, 6>>) = {6} /\ ToBag(<<6, 2, 6>>) = (2 :> 1 @@ 6 :> 2)
ASSUME \A s, t \in Words :
    /\ IsPrefix(s, t) = \E u \in Words : s \o u = t
    /\ IsSuffix(s, t) = \E u \in Words : u \o s = t
    /\ IsPrefix(s, t) = (s \in Prefixes(t)) /\ IsSuffix(s, t) = (s \in Suffixes(t))
    /\ IsStrictPrefix(s, t) = IsStrictSuffix(Reverse(s), Reverse(t))
    /\ CommonPrefixes({s, t}) = Prefixes(s) \cap Prefixes(t)
    /\ FlattenSeq(<<s, t, s>>) = s \o t \o s
    /\ s \in SubSeqs(t) => ReplaceFirstSubSeq(<<9>>, s, t) = ReplaceSubSeqAt(IndexFirstSubSeq(s, t), <<9>>, s, t)
ASSUME LET s == <<5, 8, 5, 6, 7>> IN
    /\ Contains(s, 6) /\ ~Contains(s, 9)
    /\ SelectInSeq(s, Even) = 2 /\ SelectLastInSeq(s, Even) = 4
    /\ SelectInSubSeq(s, 3, 5, Even) = 4 /\ SelectLastInSubSeq(s, 1, 3, Even) = 2
    /\ SelectInSubSeq(s, 5, 5, Even) = 0
    /\ Remove(s, 5) = <<8, 6, 7>> /\ RemoveFirst(s, 5) = <<8, 5, 6, 7>>
    /\ RemoveFirstMatch(s, Even) = RemoveAt(s, 2) /\ InsertAt(RemoveAt(s, 2), 2, 8) = s
    /\ ReplaceAll(s, 5, 0) = ReplaceAt(ReplaceAt(s, 1, 0), 3, 0)
    /\ Append(Front(s), Last(s)) = s
ASSUME Zip(<<1, 2, 3>>, <<8, 9>>) = <<<<1, 8>>, <<2, 9>>>>
ASSUME FlattenSeq(Interleave(<<1, 2>>, <<8, 9>>)) = <<1, 8, 2, 9>>
ASSUME AllSubSeqs(<<3, 1, 3>>) \ SubSeqs(<<3, 1, 3>>) = {<<3, 3>>}
ASSUME SeqMod(6, 3) = 3 /\ SeqMod(7, 3) = 1
ASSUME IsPrefix("né", "née") /\ LongestCommonPrefix({"tide", "tidy", "tin"}) = "ti"
ASSUME ReplaceAllSubSeqs("-", "oo", "fooood") = "f--d" /\ ReplaceAllSubSeqs(".", "", "hi") = ".h.i"
ASSUME FlattenSeq(<<"to", "", "day">>) = "today"
====
--- expect
verdict: ok
