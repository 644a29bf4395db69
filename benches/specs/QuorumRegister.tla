--------------------------- MODULE QuorumRegister ---------------------------
(* Clients write to a replicated register in two phases: ask a majority for  *)
(* its stamps, then store a higher one. It exercises a growing set of        *)
(* messages and quorums. Replica and Clients scale it.                       *)
EXTENDS Naturals, FiniteSets
CONSTANTS Replica, Clients
VARIABLES stamp, phase, chosen, floor, msgs
vars == <<stamp, phase, chosen, floor, msgs>>

Client == 1..Clients
Quorum == {Q \in SUBSET Replica : 2 * Cardinality(Q) > Cardinality(Replica)}
Below(a, b) == a[1] < b[1] \/ (a[1] = b[1] /\ a[2] < b[2])
Highest(S) == CHOOSE a \in S : \A b \in S : ~Below(a, b)

Init == /\ stamp = [r \in Replica |-> <<0, 0>>]
        /\ phase = [c \in Client |-> "idle"]
        /\ chosen = [c \in Client |-> <<0, 0>>]
        /\ floor = [c \in Client |-> {}]
        /\ msgs = {}

Begin(c) == /\ phase[c] = "idle"
            /\ phase' = [phase EXCEPT ![c] = "asking"]
            /\ floor' = [floor EXCEPT ![c] = {d \in Client : phase[d] = "done"}]
            /\ msgs' = msgs \cup {[type |-> "ask", client |-> c]}
            /\ UNCHANGED <<stamp, chosen>>

Tell(r) == \E m \in msgs :
    /\ m.type = "ask"
    /\ ~\E told \in msgs : told.type = "tell" /\ told.client = m.client /\ told.from = r
    /\ msgs' = msgs \cup {[type |-> "tell", client |-> m.client, from |-> r, stamp |-> stamp[r]]}
    /\ UNCHANGED <<stamp, phase, chosen, floor>>

Choose(c) == \E Q \in Quorum :
    LET answers == {m \in msgs : m.type = "tell" /\ m.client = c /\ m.from \in Q}
        new == <<Highest({m.stamp : m \in answers})[1] + 1, c>>
    IN /\ phase[c] = "asking"
       /\ \A r \in Q : \E m \in answers : m.from = r
       /\ chosen' = [chosen EXCEPT ![c] = new]
       /\ phase' = [phase EXCEPT ![c] = "storing"]
       /\ msgs' = msgs \cup {[type |-> "store", client |-> c, stamp |-> new]}
       /\ UNCHANGED <<stamp, floor>>

Store(r) == \E m \in msgs :
    /\ m.type = "store"
    /\ stamp' = [stamp EXCEPT ![r] = Highest({@, m.stamp})]
    /\ msgs' = msgs \cup {[type |-> "stored", client |-> m.client, from |-> r]}
    /\ UNCHANGED <<phase, chosen, floor>>

Finish(c) == /\ phase[c] = "storing"
             /\ \E Q \in Quorum : \A r \in Q : [type |-> "stored", client |-> c, from |-> r] \in msgs
             /\ phase' = [phase EXCEPT ![c] = "done"]
             /\ UNCHANGED <<stamp, chosen, floor, msgs>>

Next == \/ \E c \in Client : Begin(c) \/ Choose(c) \/ Finish(c)
        \/ \E r \in Replica : Tell(r) \/ Store(r)
Spec == Init /\ [][Next]_vars

Ordered == \A c \in Client :
    phase[c] \in {"storing", "done"} => \A d \in floor[c] : Below(chosen[d], chosen[c])
Durable == \A c \in Client :
    phase[c] = "done" => \E Q \in Quorum : \A r \in Q : ~Below(stamp[r], chosen[c])
=============================================================================
