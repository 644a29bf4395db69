---- MODULE Precedents ----
\* The same remembered step passes a formula in many states, and fails it in a late one.
EXTENDS Naturals
VARIABLES f, hidden
vars == <<f, hidden>>
Init == f = [i \in 1..3 |-> 0] /\ hidden = 0
Bump(i) == f[i] < 5 /\ f' = [f EXCEPT ![i] = @ + 1] /\ UNCHANGED hidden
Set(i) == f' = [f EXCEPT ![i] = 5] /\ f[i] > 3 /\ hidden' = hidden
Tick == hidden' = (hidden + 1) % 3 /\ UNCHANGED f
Next == Tick \/ \E i \in 1..3 : Bump(i) \/ Set(i)
Spec == Init /\ [][Next]_vars
Fair == Spec /\ \A i \in 1..3 : WF_f(Bump(i) \/ Set(i))
Stuck == Spec /\ WF_f(Bump(1)) /\ WF_f(Bump(2)) /\ WF_f(Tick \/ Set(3))
OtherEntry == [][f[2] = 4 /\ f[3] = 5 => f'[1] # 3]_f
Hidden == [][hidden = 2 /\ f[1] = 5 => f'[2] = f[2]]_f
Subscript == [][f[1] < 5 \/ f[2] < 5 \/ f[3] < 5]_f
Ordered == f'[2] <= f'[1]
Ends == <>(f = <<5, 5, 5>>)
====
--- config
SPECIFICATION Spec PROPERTY OtherEntry
--- expect
verdict: violated OtherEntry
trace: 13
--- config
SPECIFICATION Spec PROPERTY Hidden
--- expect
verdict: violated Hidden
trace: 9
--- config
SPECIFICATION Spec PROPERTY Subscript ACTION_CONSTRAINT Ordered
--- expect
verdict: ok
distinct: 378
--- config
SPECIFICATION Fair PROPERTY Ends
--- expect
verdict: ok
distinct: 648
--- config
SPECIFICATION Stuck PROPERTY Ends
--- expect
verdict: violated Ends
