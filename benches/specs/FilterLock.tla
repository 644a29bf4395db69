----------------------------- MODULE FilterLock -----------------------------
(* Mutual exclusion by levels, in the shape of a PlusCal translation. It     *)
(* exercises program counters, fairness and liveness. N scales it.           *)
EXTENDS Naturals
CONSTANT N
VARIABLES pc, level, victim, unread
vars == <<pc, level, victim, unread>>

Proc == 1..N
Goto(p, label) == pc' = [pc EXCEPT ![p] = label]

Init == /\ pc = [p \in Proc |-> "rest"]
        /\ level = [p \in Proc |-> 0]
        /\ victim = [l \in 1..(N - 1) |-> 0]
        /\ unread = [p \in Proc |-> {}]

Rest(p) == pc[p] = "rest" /\ Goto(p, "climb") /\ UNCHANGED <<level, victim, unread>>

Climb(p) == /\ pc[p] = "climb"
            /\ IF level[p] = N - 1
                  THEN Goto(p, "inside") /\ UNCHANGED level
                  ELSE Goto(p, "yield") /\ level' = [level EXCEPT ![p] = @ + 1]
            /\ UNCHANGED <<victim, unread>>

Yield(p) == /\ pc[p] = "yield"
            /\ victim' = [victim EXCEPT ![level[p]] = p]
            /\ unread' = [unread EXCEPT ![p] = Proc \ {p}]
            /\ Goto(p, "wait")
            /\ UNCHANGED level

Wait(p) == /\ pc[p] = "wait"
           /\ IF unread[p] = {} \/ victim[level[p]] # p
                 THEN Goto(p, "climb") /\ unread' = [unread EXCEPT ![p] = {}]
                 ELSE /\ \E q \in unread[p] : /\ level[q] < level[p]
                                              /\ unread' = [unread EXCEPT ![p] = @ \ {q}]
                      /\ UNCHANGED pc
           /\ UNCHANGED <<level, victim>>

Leave(p) == /\ pc[p] = "inside"
            /\ level' = [level EXCEPT ![p] = 0]
            /\ Goto(p, "rest")
            /\ UNCHANGED <<victim, unread>>

Busy(p) == Climb(p) \/ Yield(p) \/ Wait(p) \/ Leave(p)
Next == \E p \in Proc : Rest(p) \/ Busy(p)
Spec == Init /\ [][Next]_vars /\ \A p \in Proc : WF_vars(Busy(p))

Exclusion == \A p, q \in Proc : p # q => ~(pc[p] = "inside" /\ pc[q] = "inside")
NoStarvation == \A p \in Proc : pc[p] = "climb" ~> pc[p] = "inside"
=============================================================================
