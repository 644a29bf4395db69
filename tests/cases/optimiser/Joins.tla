---- MODULE Joins ----
\* A loop that goes through an index meets the same elements, in the same order, and the same errors.
EXTENDS Integers, FiniteSets
VARIABLES votes, step
Vote(round, from) == [round |-> round, from |-> from, value |-> round % 2]
Init == votes = {Vote(r, p) : r \in 1..8, p \in 1..4} /\ step = 0
Next == step < 6 /\ step' = step + 1 /\ \E r \in 8..9 : votes' = votes \cup {Vote(r, 5 + (step % 2))}
Dissent == step = 5 /\ step' = 9 /\ votes' = votes \cup {[Vote(3, 9) EXCEPT !.value = 0]}
Malformed == step = 5 /\ step' = 9 /\ votes' = votes \cup {[from |-> 1, other |-> 1, value |-> 0]}
NextOrDissent == Next \/ Dissent
NextOrMalformed == Next \/ Malformed

Agreed == step >= 0 /\ \A a \in votes : step >= 0 => \A b \in votes : b.round = a.round => b.value = a.value + 0 * step
Counted == \A r \in 1..7 : Cardinality({b \in votes : b.round = r}) = 4
First == \A a \in votes : a.round < 9 => (CHOOSE b \in votes : b.round = a.round).from = 1
OfAnotherKind == \A r \in {"one"} : step < 3 \/ \A b \in votes : b.round = r => FALSE
====
--- config
INIT Init NEXT Next INVARIANTS Agreed Counted First CHECK_DEADLOCK FALSE
--- expect
verdict: ok
generated: 63
distinct: 40
--- config
INIT Init NEXT NextOrDissent INVARIANT Agreed CHECK_DEADLOCK FALSE
--- expect
verdict: violated Agreed
trace: 7
--- config
INIT Init NEXT NextOrMalformed INVARIANT Counted CHECK_DEADLOCK FALSE
--- expect
verdict: error
at: b.round
trace: 7
--- config
INIT Init NEXT Next INVARIANT OfAnotherKind CHECK_DEADLOCK FALSE
--- expect
verdict: error
at: b.round = r
trace: 4
