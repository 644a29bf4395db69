---- MODULE Journal ----
\* One long behaviour whose states grow, with a little changed in each step.
EXTENDS Naturals, Sequences
CONSTANT Steps
VARIABLES log, msgs, table
Init == log = <<>> /\ msgs = {} /\ table = [key \in 1..60 |-> [owner |-> 0, hits |-> 0]]
Write(n) == LET at == Len(log) + 1 IN
    /\ at % 3 = n - 1
    /\ log' = Append(log, [index |-> at, by |-> n])
    /\ msgs' = msgs \cup {[type |-> "entry", from |-> n, to |-> (n % 3) + 1, index |-> at]}
    /\ table' = [table EXCEPT ![(at % 60) + 1] = [owner |-> n, hits |-> @.hits + 1]]
Next == \E n \in 1..3 : Write(n)
Short == Len(log) < Steps
====
