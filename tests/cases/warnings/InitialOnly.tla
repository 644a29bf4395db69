---- MODULE InitialOnly ----
\* A state predicate under PROPERTY warns, unless it is plainly meant for the first state.
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Spec == Init /\ [][Next]_x /\ WF_x(Next)
Low == x < 1
Finite == x < 3
Mixed == Low /\ <>(x = 2)
Always == []Finite
InitiallyLow == Low
Refined == Low /\ [][x' # x]_x
Premise == Low => <>(x = 2)
====
--- config
SPECIFICATION Spec PROPERTY Low
--- expect
verdict: ok
warnings: 1
warning: The PROPERTY Low is a state predicate
--- config
SPECIFICATION Spec PROPERTY Finite
--- expect
verdict: ok
warnings: 1
warning: The PROPERTY Finite
--- config
SPECIFICATION Spec PROPERTY Mixed
--- expect
verdict: ok
warnings: 1
warning: This part of the PROPERTY Mixed
--- config
SPECIFICATION Spec PROPERTIES Always InitiallyLow Refined Premise Init
--- expect
verdict: ok
warnings: 0
