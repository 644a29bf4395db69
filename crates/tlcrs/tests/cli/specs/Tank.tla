---- MODULE Tank ----
EXTENDS Naturals
CONSTANT Top
VARIABLES level, valve
vars == <<level, valve>>

Full == level = Top

Init == level = 0 /\ valve = "shut"

Fill ==
    /\ level < Top
    /\ level' = level + 1
    /\ valve' = "shut"

Drain ==
    /\ Full
    /\ valve = "shut"
    /\ level' = 0
    /\ valve' = "open"

Next ==
    \/ Fill
    \/ Drain

Spec == Init /\ [][Next]_vars /\ WF_vars(Fill)

Bounded == level <= Top
Safe == valve = "open" => ~Full
Fills == []<>Full
Low == level < 2
Natural == level \in 0..(Top + 1)
Trivial == level + 1 > level
====
