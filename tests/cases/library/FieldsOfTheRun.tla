---- MODULE FieldsOfTheRun ----
EXTENDS Integers, TLC
VARIABLE x
ASSUME DOMAIN TLCGet("revision") = {"timestamp", "date", "count", "tag", "calver"}
Init == x = 0
Up == x < 2 /\ x' = x + 1
Down == x = 2 /\ x' = 9
Next == Up \/ Down
Spec == Init /\ [][Next]_x /\ WF_x(Up)
Searched == /\ DOMAIN TLCGet("config") = {"mode", "deadlock", "worker", "seed", "fingerprint", "install"}
            /\ TLCGet("spec").temporals # {}
Taken == /\ x = 2 => TLCGet("stats").behavior.actions = [Up |-> 2]
         /\ x = 9 => TLCGet("stats").behavior.actions = [Up |-> 2, Down |-> 1]
Before == TLCGet("action").name = IF x = 0 THEN "Init" ELSE "Up"
Simulated == /\ {"aril", "sched", "install", "depth", "traces"} \subseteq DOMAIN TLCGet("config")
             /\ {"distinct", "distinctvalues", "retries", "actions"} \subseteq DOMAIN TLCGet("stats")
             /\ TLCGet("stats").levelmean = 4 /\ TLCGet("stats").levelvariance = 0
====
--- config
SPECIFICATION Spec CHECK_DEADLOCK FALSE POSTCONDITION Searched
--- expect
verdict: ok
--- config
SPECIFICATION Spec CHECK_DEADLOCK FALSE INVARIANT Taken ACTION_CONSTRAINT Before POSTCONDITION Simulated
--- options
simulate: 3
--- expect
verdict: sampled
generated: 10
