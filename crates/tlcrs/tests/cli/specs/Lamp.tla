---- MODULE Lamp ----
EXTENDS Naturals, TLC
CONSTANT Top
VARIABLES level, label
vars == <<level, label>>

Init == level = 0 /\ label = "off"
Turn(by) == level + by <= Top /\ level' = level + by /\ UNCHANGED label
Reset == level = Top /\ level' = 0 /\ label' = "</script><b>&\"\\"
Up == \E by \in {1} : Turn(by)
Next == Up \/ Reset
Spec == Init /\ [][Next]_vars /\ WF_vars(Next)

Dim == level < Top
Lit == level > 0
Rises == [][level' > level]_vars
Settles == <>[](level = Top)
Shown == level

Watts(n) == <<40, 60>>[n]
Burn == level' = level + 1 /\ label' = Watts(level')
Trip == Assert(level = 0, <<"fuse", level>>) /\ Up
Forget == level' = 1
Chat == PrintT(<<"at", level>>) /\ Next
====
