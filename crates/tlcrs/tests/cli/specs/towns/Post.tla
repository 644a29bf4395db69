-------------------------------- MODULE Post --------------------------------
(* Letters that are sent, lost and read: steps below a quantifier over a     *)
(* variable, and every kind of value.                                        *)
EXTENDS Naturals, Sequences, FiniteSets, TLC
CONSTANTS Towns, Most
VARIABLES sack, read, stamps, route, mood
vars == <<sack, read, stamps, route, mood>>

Init == /\ sack = {}
        /\ read = [t \in Towns |-> <<>>]
        /\ stamps = 0
        /\ route = [p \in {0, 1} \X {0} |-> FALSE]
        /\ mood \in {"calm", "cross"}

Put(m) == sack' = sack \cup {m}

Write(t, kind) ==
    /\ stamps < Most
    /\ Put([to |-> t, kind |-> kind, number |-> stamps + 1])
    /\ stamps' = stamps + 1
    /\ UNCHANGED <<read, route, mood>>

OnCard(m) ==
    /\ m.kind = "card"
    /\ read' = [read EXCEPT ![m.to] = Append(@, m.number)]
    /\ UNCHANGED <<route, mood>>

OnBill(m) ==
    /\ m.kind = "bill"
    /\ mood = "calm"
    /\ mood' = "cross"
    /\ route' = [route EXCEPT ![1, 0] = TRUE]
    /\ UNCHANGED read

Deliver(m) == (OnCard(m) \/ OnBill(m)) /\ sack' = sack \ {m} /\ UNCHANGED stamps

Lose == \E m \in sack : sack' = sack \ {m} /\ UNCHANGED <<read, stamps, route, mood>>

Next == \/ \E t \in Towns, kind \in {"card", "bill"} : Write(t, kind)
        \/ \E m \in sack : Deliver(m)
        \/ Lose

Spec == Init /\ [][Next]_vars
Fair == Spec /\ WF_vars(Lose)

Unread == \A t \in Towns : Len(read[t]) < 2
Calm == mood = "calm"
Steady == [][mood' = mood]_vars
Emptied == []<>(sack = {})
Few == stamps < 2
Alike == Permutations(Towns)
Blind == <<sack, stamps, mood>>
Shown == [stamps |-> ToString(stamps), waiting |-> Cardinality(sack), grows |-> stamps' > stamps]

FromEvent(e) == CASE e.event = "tick" -> FALSE
                  [] e.event = "post" -> [action |-> "Write", args |-> <<e.town, e.kind>>]
                  [] e.event = "sack" -> [state |-> [sack |-> e.letters]]
=============================================================================
