---- MODULE SymbolsAndSubexpressions ----
EXTENDS Naturals, TLAPS, FiniteSetTheorems
n^+ == n + 1
a ++ b == a + 2 * b
RECURSIVE Even(_), Odd(_)
Even(n) == n = 0 \/ Odd(n - 1)
Odd(n) == n # 0 /\ Even(n - 1)
Parts == /\ first:: 1 = 2
         /\ \A n \in {3} : each(n):: n > 2
ASSUME Named == (3^+) ++ 1 = 6
THEOREM Claim == Even(10) /\ Odd(7)
  BY FS_EmptySet, Zenon DEF Even
ASSUME Named /\ Claim
ASSUME ~Parts!first /\ Parts!2 /\ Parts!each(9) /\ ~Parts!each(0) /\ Parts!1!2 = 2
====
--- expect
verdict: ok
