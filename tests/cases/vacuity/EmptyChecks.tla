---- MODULE EmptyChecks ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
NoInit == x \in {}
Next == x' = (x + 1) % 3
Spec == Init /\ [][Next]_x /\ WF_x(Next)
Unfair == Spec /\ WF_x(x' = 7)
Loose == Init /\ [][Next]_x
Small == x < 2
Natural == x >= 0
Returns == []<>(x = 0)
Low == []<>Small
====
--- config
INIT NoInit NEXT Next INVARIANT Small
--- expect
verdict: ok
warning: no initial states
warnings: 1
--- config
SPECIFICATION Spec
--- expect
verdict: ok
warning: nothing but deadlock
--- config
SPECIFICATION Unfair PROPERTY Returns
--- expect
verdict: ok
warning: No behaviour satisfies the spec's fairness
--- config
SPECIFICATION Spec PROPERTY Returns CONSTRAINT Small
--- expect
verdict: ok
warning: No behaviour within the constraint
warnings: 1
--- config
SPECIFICATION Loose PROPERTY Low CONSTRAINT Small
--- expect
verdict: ok
warning: a constraint has cut
--- config
SPECIFICATION Spec PROPERTY Returns CONSTRAINT Natural
--- expect
verdict: ok
warnings: 0
