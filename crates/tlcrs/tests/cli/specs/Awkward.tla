---- MODULE Awkward ----
EXTENDS Naturals
VARIABLES n, seen, msg
vars == <<n, seen, msg>>
Init == n = 0
        /\ seen = {} /\ msg = [kind |-> "ping", urgent |-> FALSE]
Count == IF n < 2 /\ ~msg.urgent THEN /\ n' = n+1+0
                                      /\ seen' = seen \cup {n} \cup {0}
         ELSE /\ UNCHANGED <<n, seen>> (* a comment
                                          of two lines *)
              /\ \A k \in seen : \/ k < 9
                                 \/ k = 9
Turn ==	/\ msg.kind = "ping"
	/\ msg' = [msg EXCEPT !.kind = "pong"]
	/\ msg.kind = "ping"
Step == (Count /\ UNCHANGED msg)
           \/ (Turn /\ UNCHANGED <<n, seen>>)
           \/ UNCHANGED vars
Spec == Init /\ [][Step]_vars /\ \A i \in {1, 2} : SF_vars(Step)
Small == n # 3
====
