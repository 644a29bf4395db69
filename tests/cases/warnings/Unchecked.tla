---- MODULE Unchecked ----
\* A property counts as checked if it is a part of one that is, or is made of such.
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Spec == Init /\ [][Next]_x
TypeOK == x \in 0..2
LowInv == x < 5
Inv == TypeOK /\ LowInv
Safety == []Inv
Liveness == WF_x(Next)
DebugInv == x # 2
IndInv == Inv /\ x # 7
====
--- config
SPECIFICATION Spec INVARIANTS TypeOK LowInv
--- expect
verdict: ok
warnings: 0
--- config
SPECIFICATION Spec PROPERTY Safety
--- expect
verdict: ok
warnings: 0
--- config
SPECIFICATION Spec INVARIANT TypeOK
--- expect
verdict: ok
warnings: 1
warning: Safety looks like a property
