---- MODULE BagSteps ----
\* A cached step that sends a message must tell a bag that has that message from one that has not.
EXTENDS Integers, TLC
VARIABLES bag, sent, noise
Note(kind, n) == [kind |-> kind, n |-> n]
With(box, m) == IF m \in DOMAIN box THEN [box EXCEPT ![m] = @ + 1] ELSE box @@ (m :> 1)
Without(box, m) == [box EXCEPT ![m] = @ - 1]
Init == bag = <<>> /\ sent = 0 /\ noise = 0
Ask == sent < 4 /\ sent' = sent + 1 /\ \E n \in 0..2 : bag' = With(bag, Note("ask", n))
Answer == \E m \in DOMAIN bag :
    /\ bag[m] > 0 /\ m.kind = "ask"
    /\ bag' = With(Without(bag, m), Note("answer", m.n % 2))
    /\ UNCHANGED sent
Reset == \E m \in DOMAIN bag : m.kind = "answer" /\ bag' = (m :> 0) @@ bag /\ UNCHANGED sent
Next == \/ (Ask \/ Answer \/ Reset) /\ UNCHANGED noise
        \/ noise' = (noise + 1) % 3 /\ UNCHANGED <<bag, sent>>
Counted == \A m \in DOMAIN bag : bag[m] \in 0..sent
NoFlood == \A m \in DOMAIN bag : m.kind = "answer" => bag[m] < 4

\* A key that cannot be compared with the bag's is an error, however often the step has been taken.
Stray == sent = 3 /\ bag' = bag @@ (7 :> 1) /\ UNCHANGED <<sent, noise>>
NextOrStray == Next \/ Stray
====
--- config
INIT Init NEXT Next INVARIANT Counted
--- expect
verdict: ok
generated: 6757
distinct: 1524
--- config
INIT Init NEXT Next INVARIANT NoFlood
--- expect
verdict: violated NoFlood
trace: 9
--- config
INIT Init NEXT NextOrStray
--- expect
verdict: error
at: bag @@ (7 :> 1)
trace: 4
