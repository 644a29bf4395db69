---- MODULE Fairness ----
\* Fairness may name a part of Next in many ways. Only an action that is none gives a warning.
EXTENDS Naturals
VARIABLES x, y
vars == <<x, y>>
Init == x = 0 /\ y = 0
Set(n) == x' = n /\ UNCHANGED y
Flip == y' = 1 - y /\ UNCHANGED x
Next == (\E n \in 0..1 : Set(n)) \/ Flip \/ (x = 1 /\ x' = 2 /\ y' = 0)
Safe == Init /\ [][Next]_vars
Jump(n) == x = 7 /\ x' = n /\ y' = n
Raise == x = 0 /\ Set(1)
Copy == x = 1 /\ x' = 2 /\ y' = 0
Either == Flip \/ Jump(1)
Parts == Safe /\ WF_vars(Next) /\ WF_vars(Raise) /\ SF_vars(Copy) /\ WF_y(Flip) /\ \A n \in 0..1 : WF_vars(Set(n))
Outside == Safe /\ \A n \in 0..1 : SF_vars(Jump(n))
Half == Safe /\ WF_vars(Either)
Guarded == Safe /\ WF_vars(y = 0 /\ Jump(0))
Blind == Safe /\ WF_x(Flip)
Short == Init /\ [][Next]_<<y>>
Small == x < 3
====
--- config
SPECIFICATION Parts INVARIANT Small
--- expect
verdict: ok
warnings: 0
--- config
SPECIFICATION Outside INVARIANT Small
--- expect
verdict: ok
warnings: 1
warning: fair to Jump, which is no part of Next
--- config
SPECIFICATION Half INVARIANT Small
--- expect
verdict: ok
warnings: 1
warning: fair to Jump
--- config
SPECIFICATION Guarded INVARIANT Small
--- expect
verdict: ok
warnings: 1
warning: fair to Jump
--- config
SPECIFICATION Blind INVARIANT Small
--- expect
verdict: ok
warnings: 1
warning: y is missing from this subscript
--- config
SPECIFICATION Short INVARIANT Small
--- expect
verdict: ok
warnings: 1
warning: x is missing from this subscript
