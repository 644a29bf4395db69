---- MODULE AppendingSteps ----
\* A cached step that appends to a log serves every log of that length, and no other.
EXTENDS Integers, Sequences
VARIABLES log, term
Init == log = <<>> /\ term = 0
Write == Len(log) < 5 /\ log' = Append(log, [at |-> Len(log), term |-> term]) /\ UNCHANGED term
WriteTwo == Len(log) = 2 /\ log' = log \o <<[at |-> 2, term |-> 0], [at |-> 3, term |-> term]>> /\ UNCHANGED term
Repeat == Len(log) \in 1..4 /\ log' = Append(log, [log[1] EXCEPT !.at = Len(log)]) /\ UNCHANGED term
Next == Write \/ WriteTwo \/ Repeat \/ (term' = (term + 1) % 3 /\ UNCHANGED log)
Typed == log \in Seq([at : 0..4, term : 0..2])
Numbered == \A i \in 1..Len(log) : log[i].at = i - 1
Narrow == log \in Seq([at : 0..3, term : 0..2] \cup [at : {4}, term : 0..1])
====
--- config
INIT Init NEXT Next INVARIANTS Typed Numbered
--- expect
verdict: ok
generated: 1843
distinct: 1092
--- config
INIT Init NEXT Next INVARIANT Narrow
--- expect
verdict: violated Narrow
trace: 7
