---- MODULE LazyValuesOutliveTheirCall ----
\* An argument that a lazy function or set has captured is evaluated in one round of a loop, and used in the next.
EXTENDS Integers
VARIABLE n
RECURSIVE Adder(_, _), Above(_, _)
Adder(pair, k) == IF k = 0 THEN [m \in Int |-> m + pair[2]] ELSE Adder(pair, k - 1)
Above(pair, k) == IF k = 0 THEN {m \in Int : m > pair[2]} ELSE Above(pair, k - 1)
Noise(i) == IF i > n THEN <<90 + i, 80 + i, i>>[3] ELSE i
Init == n = 0
Next == n < 9 /\ n' = n + 1
Adds == LET add == Adder(<<n, 2 * n>>, 2) IN \A i \in n..n + 2 : Noise(i) + add[i] = 2 * i + 2 * n
Holds == LET big == Above(<<n, 2 * n>>, 2) IN \A i \in n..n + 2 : (Noise(i) + n \in big) = (i > n)
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANTS Adds Holds
--- expect
verdict: ok
distinct: 10
