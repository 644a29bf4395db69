---- MODULE SequencesExtTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Sequences, SequencesExt, Functions, Integers, WellFoundedInduction

StrictPrefixesDetermineDef(S, Step(_, _)) == WFDefOn(OpToRel(IsStrictPrefix, Seq(S)), Seq(S), Step)
StrictSuffixesDetermineDef(S, Step(_, _)) == WFDefOn(OpToRel(IsStrictSuffix, Seq(S)), Seq(S), Step)

\* Of a function on sequences that is defined by recursion on their tails, or on their fronts.
LOCAL Recurs(f, S, first, Step(_, _), Shorter(_)) ==
    WFInductiveDefines(f, Seq(S), LAMBDA g, s : IF Len(s) > 0 THEN Step(g[Shorter(s)], s) ELSE first)
TailInductiveDefConclusion(f, S, first, Step(_, _)) == Recurs(f, S, first, Step, Tail)
TailInductiveDefHypothesis(f, S, first, Step(_, _)) == f = CHOOSE g : Recurs(g, S, first, Step, Tail)
FrontInductiveDefConclusion(f, S, first, Step(_, _)) == Recurs(f, S, first, Step, Front)
FrontInductiveDefHypothesis(f, S, first, Step(_, _)) == f = CHOOSE g : Recurs(g, S, first, Step, Front)
====
