---- MODULE Ballot ----
EXTENDS Naturals, FiniteSets
CONSTANT Nodes
VARIABLES msgs, votes, phase
vars == <<msgs, votes, phase>>
Init == msgs = {} /\ votes = {} /\ phase = "open"
Send(n) == /\ n \notin votes
           /\ msgs' = msgs \cup {[late |-> FALSE, from |-> n]}
           /\ UNCHANGED <<votes, phase>>
OnVote(m) == /\ ~m.late
             /\ votes' = votes \cup {m.from}
             /\ phase' = IF votes' = Nodes THEN "done" ELSE
                         IF Cardinality(votes) > 5 THEN "odd" ELSE phase
             /\ msgs' = msgs \ {m}
OnLate(m) == /\ m.late
             /\ phase' = "void"
             /\ UNCHANGED <<msgs, votes>>
Next == \/ \E n \in Nodes : Send(n)
        \/ \E m \in msgs : OnVote(m) \/ OnLate(m)
Spec == Init /\ [][Next]_vars
Counted == phase = "done" => \/ votes = Nodes
                             \/ msgs = {}
Done == phase = "done"
Open == ~Done
Counts == votes' # votes
Few == Cardinality(msgs) < 3
====
