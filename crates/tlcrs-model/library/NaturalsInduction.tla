---- MODULE NaturalsInduction ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Integers

NatInductiveDefConclusion(f, first, Step(_, _)) ==
    f = [n \in Nat |-> IF n = 0 THEN first ELSE Step(f[n - 1], n)]

NatInductiveDefHypothesis(f, first, Step(_, _)) ==
    f = CHOOSE g : NatInductiveDefConclusion(g, first, Step)

FiniteNatInductiveDefConclusion(f, first, Step(_, _), from, to) ==
    f = [n \in from..to |-> IF n # from THEN Step(f[n - 1], n) ELSE first]

FiniteNatInductiveDefHypothesis(f, first, Step(_, _), from, to) ==
    f = CHOOSE g : FiniteNatInductiveDefConclusion(g, first, Step, from, to)
====
