---- MODULE HigherOrder ----
EXTENDS Naturals
Twice(F(_), n) == F(F(n))
Combine(Op(_, _), n) == Op(n, n)
a ++ b == a * 10 + b
ASSUME Twice(LAMBDA n : n * 3, 1) = 9
ASSUME \A k \in 1..3 : Twice(LAMBDA n : n + k, 0) = 2 * k
ASSUME Combine(++, 4) = 44 /\ Combine(+, 4) = 8
====
--- expect
verdict: ok
