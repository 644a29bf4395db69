---- MODULE Recursion ----
EXTENDS Naturals
RECURSIVE Sum(_)
Sum(S) == IF S = {} THEN 0 ELSE LET n == CHOOSE m \in S : TRUE IN n + Sum(S \ {n})
factorial[n \in Nat] == IF n = 0 THEN 1 ELSE n * factorial[n - 1]
ASSUME Sum(1..100) = 5050
ASSUME factorial[10] = 3628800
ASSUME LET power[n \in 0..5] == IF n = 0 THEN 1 ELSE 2 * power[n - 1] IN power[5] = 32
====
--- expect
verdict: ok
