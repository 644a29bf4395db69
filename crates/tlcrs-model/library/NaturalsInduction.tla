---- MODULE NaturalsInduction ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Integers

NatInductiveDefConclusion(f, first, Step(_, _)) ==
    f = [n \in Nat |-> IF n = 0 THEN first ELSE Step(f[n - 1], n)]

NatInductiveDefHypothesis(f, first, Step(_, _)) ==
    f = CHOOSE g : NatInductiveDefConclusion(g, first, Step)
====
