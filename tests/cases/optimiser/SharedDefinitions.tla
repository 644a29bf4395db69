---- MODULE SharedDefinitions ----
\* A definition is evaluated once, however its uses differ. Twice would take 2^60 steps here, since no memo applies.
EXTENDS Integers, FiniteSets
VARIABLE x
Init == x = 0
Next == UNCHANGED x
RECURSIVE Least(_, _, _)
Least(n, wanted, most) ==
    IF n = 0 THEN {} ELSE
    LET rest == Least(n - 1, wanted, 1 + 2)
    IN IF Cardinality(rest \cup {n}) > most \/ n \notin wanted THEN rest ELSE rest \cup {n}
Found == Least(60, {k \in Nat : k > x + 1}, 3) = {2, 3, 4}
====
--- config
INIT Init NEXT Next INVARIANT Found
--- expect
verdict: ok
