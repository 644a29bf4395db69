---- MODULE Apalache ----
\* The operators of the symbolic model checker Apalache, with the meanings that they have in TLC.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences

\* Hints to Apalache, which change no value.
variable := value == variable = value
Skolem(formula) == formula
Expand(set) == set
ConstCardinality(formula) == formula

\* Apalache tries every value of these. Here each has one.
Gen(size) == {}
Guess(set) == CHOOSE least \in set : TRUE

\* op(so far, element), from the least element or the first item on.
ApaFoldSet(op(_, _), base, set) == NATIVE
ApaFoldSeqLeft(op(_, _), base, sequence) == NATIVE
\* op(so far, n), for n from 1 to times.
Repeat(op(_, _), times, base) == ApaFoldSet(op, base, 1..times)

\* The function with these pairs of a key and a result. Of several results for a key, the least counts.
SetAsFun(pairs) ==
    [key \in {first : <<first, second>> \in pairs} |-> Guess({pair \in pairs : pair[1] = key})[2]]
MkSeq(length, Item(_)) == [at \in 1..length |-> Item(at)]
FunAsSeq(function, length, capacity) == SubSeq([at \in 1..capacity |-> function[at]], 1, length)
====
