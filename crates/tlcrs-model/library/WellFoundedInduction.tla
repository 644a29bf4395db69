---- MODULE WellFoundedInduction ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS NaturalsInduction

IsTransitivelyClosedOn(R, S) ==
    \A a, b, c \in S : {<<a, b>>, <<b, c>>} \subseteq R => <<a, c>> \in R

SetLessThan(top, R, S) == {a \in S : <<a, top>> \in R}

\* Every non-empty subset has a minimal element.
IsWellFoundedOn(R, S) == \A T \in SUBSET S : T = {} \/ \E a \in T : SetLessThan(a, R, T) = {}

OpToRel(Less(_, _), S) == {<<a, b>> \in S \X S : Less(a, b)}

PreImage(F(_), S, R) == {<<a, b>> \in S \X S : <<F(a), F(b)>> \in R}

TransitiveClosureOn(R, S) ==
    LET through[stops \in SUBSET S] ==
            IF stops = {} THEN {pair \in S \X S : pair \in R}
            ELSE LET stop == CHOOSE stop \in stops : TRUE
                     known == through[stops \ {stop}]
                 IN known \cup {<<a, b>> \in S \X S : {<<a, stop>>, <<stop, b>>} \subseteq known}
    IN through[S]

\* Pairs, and sequences of length n, ordered as in a dictionary.
LexPairOrdering(R1, R2, S1, S2) ==
    OpToRel(LAMBDA a, b : <<a[1], b[1]>> \in R1 \/ (a[1] = b[1] /\ <<a[2], b[2]>> \in R2), S1 \X S2)
LexProductOrdering(R, S, n) ==
    OpToRel(LAMBDA a, b : \E at \in 1..n : <<a[at], b[at]>> \in R /\ \A early \in 1..(at - 1) : a[early] = b[early],
            [1..n -> S])

\* Of a function on S whose value at a is Step(the function, a).
WFInductiveDefines(f, S, Step(_, _)) == f = [a \in S |-> Step(f, a)]
OpDefinesFcn(f, S, Step(_, _)) == f = CHOOSE g : WFInductiveDefines(g, S, Step)
WFInductiveUnique(S, Step(_, _)) == ~\E f, g : f # g /\ \A either \in {f, g} : WFInductiveDefines(either, S, Step)
WFDefOn(R, S, Step(_, _)) ==
    \A a \in S : \A f, g : Step(f, a) # Step(g, a) => \E below \in SetLessThan(a, R, S) : f[below] # g[below]
====
