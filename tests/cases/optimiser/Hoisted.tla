---- MODULE Hoisted ----
\* What is taken out of a loop fails only where the loop would have come to it.
EXTENDS Integers
VARIABLES n, items
Init == n = 3 /\ items = {}
Next == \/ n > 0 /\ n' = n - 1 /\ UNCHANGED items
        \/ n' = n /\ items' = items \cup {n}
Guarded == \A i \in items : n = 0 \/ i < 1 + (12 \div n) * (n + 1)
Unguarded == \A i \in items : i > 0 \/ i < 1 + (12 \div n) * (n + 1)
====
--- config
INIT Init NEXT Next INVARIANT Guarded
--- expect
verdict: ok
distinct: 30
--- config
INIT Init NEXT Next INVARIANT Unguarded
--- expect
verdict: error
at: 12 \div n
trace: 5
