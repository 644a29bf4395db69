---- MODULE Screens ----
\* A loop passes over the messages of other types, but not over one that makes its test an error.
EXTENDS Naturals, TLC
CONSTANT Start
VARIABLES bag, got
Ping == [type |-> "ping", n |-> 1]
Pong == [type |-> "pong", n |-> 2]
Long == [from |-> 0, type |-> "pong", n |-> 3]
Good == (Ping :> 1) @@ (Pong :> 0) @@ (Long :> 2)
NoCount == (Ping :> "one") @@ (Pong :> 1)
NoField == (Pong :> 1) @@ ([n |-> 4] :> 1)
NoString == (Pong :> 1) @@ ([type |-> 5] :> 1)
Spent == (Pong :> 1) @@ ([n |-> 4] :> 0)
Init == bag = Start /\ got = 0
Next == \E m \in DOMAIN bag : /\ bag[m] > 0
                              /\ m.type = "pong"
                              /\ bag' = [bag EXCEPT ![m] = @ - 1]
                              /\ got' = got + m.n
Forms == /\ {m \in DOMAIN bag : m.type = "pong"} = {Pong, Long}
         /\ (CHOOSE m \in DOMAIN bag : m.type = "ping") = Ping
         /\ ~\A m \in DOMAIN bag : m.type = "pong" => m.n = 2
Held == {m \in DOMAIN bag : bag[m] >= 1} = DOMAIN bag \ {m \in DOMAIN bag : bag[m] < 1}
====
--- config
INIT Init NEXT Next CONSTANT Start <- Good INVARIANT Forms
--- expect
verdict: deadlock
trace: 3
last: got = 6
--- config
INIT Init NEXT Next CONSTANT Start <- Spent INVARIANT Held
--- expect
verdict: deadlock
trace: 2
last: got = 2
--- config
INIT Init NEXT Next CONSTANT Start <- NoCount
--- expect
verdict: error
error: integer
--- config
INIT Init NEXT Next CONSTANT Start <- NoField
--- expect
verdict: error
error: has no field
--- config
INIT Init NEXT Next CONSTANT Start <- NoString
--- expect
verdict: error
at: m.type = "pong"
