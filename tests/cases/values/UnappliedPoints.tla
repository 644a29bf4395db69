---- MODULE UnappliedPoints ----
\* In `f[x]`, the functions that `f` is made of need to be defined only where they are applied.
EXTENDS Integers
VARIABLE d
Init == d = 1
Next == d < 3 /\ d' = d + 1
Row(k) == [j \in 0..3 |-> (k + d) \div j]
Table == [k \in {6, 12} |-> Row(k)]
Applied == /\ Table[6][d] > 0 /\ [row |-> Row(6)].row[d] > 0 /\ <<Row(6)>>[1][d] > 0
           /\ (IF d > 0 THEN Row(6) ELSE <<>>)[d] > 0 /\ [Row(6) EXCEPT ![1] = 9][d] > 0
AtTheHole == Table[6][d - 1] > 0
Whole == DOMAIN Row(6) = 0..3
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Applied
--- expect
verdict: ok
distinct: 3
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT AtTheHole
--- expect
verdict: error
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Whole
--- expect
verdict: error
