---- MODULE Shortcuts ----
\* Conjuncts that one process's entries settle, beside those that they only seem to.
EXTENDS Naturals
VARIABLES pc, n
Init == pc = [p \in 1..3 |-> "count"] /\ n = [p \in 1..3 |-> 0]
Next == \E p \in 1..3 : /\ pc[p] = "count"
                        /\ \/ n[p] < 4 /\ n' = [n EXCEPT ![p] = @ + 1] /\ UNCHANGED pc
                           \/ n[p] > 1 /\ pc' = [pc EXCEPT ![p] = "done"] /\ UNCHANGED n
Local(p) == (pc[p] = "done" => n[p] > 1) /\ n[p] \in 0..4
Total == n[1] + n[2] + n[3]
Holds == \A p \in 1..3 : Local(p) /\ (pc[p] = "done" /\ n[p] > 0 => Total >= n[p])
Fails == \A p \in 1..3 : Local(p) /\ (pc[p] = "done" /\ n[p] = 2 => Total < 10)
Guarded == \A p \in 1..3 : Local(p) /\ (Total > 8 => n[p] > 0) /\ (pc[p] = "count" \/ 8 \div n[p] > 0)
Errs == \A p \in 1..3 : Local(p) /\ (8 \div (4 - n[p]) > 9 => Total > 0)
====
--- config
INIT Init NEXT Next INVARIANTS Holds Guarded CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 512
--- config
INIT Init NEXT Next INVARIANT Fails CHECK_DEADLOCK FALSE
--- expect
verdict: violated Fails
trace: 12
--- config
INIT Init NEXT Next INVARIANT Errs CHECK_DEADLOCK FALSE
--- expect
verdict: error
trace: 5
