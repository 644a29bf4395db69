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
====
