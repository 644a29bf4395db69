---- MODULE Handlers ----
\* A dead handler is found however it is called, and not if the constants turn it off or it runs elsewhere.
EXTENDS Naturals
CONSTANTS Sent, Aborts
VARIABLES msgs, seen
Init == msgs = {} /\ seen = 0
Send == \E n \in Sent : msgs' = msgs \cup {n} /\ UNCHANGED seen
OnOne(m) == m = 1 /\ seen' = 1 /\ UNCHANGED msgs
OnTwo(m) == Aborts /\ m = 2 /\ seen' = 2 /\ UNCHANGED msgs
Late(m) == seen' = m /\ UNCHANGED msgs /\ m = 2
Mark(m) == seen' = m
Other(m) == seen' = m + 1
Plain == Send \/ \E m \in msgs : OnOne(m) \/ OnTwo(m)
LateGuard == Send \/ \E m \in msgs : OnOne(m) \/ Late(m)
Arms == Send \/ \E m \in msgs : (IF m = 1 THEN Mark(m) ELSE Other(m)) /\ UNCHANGED msgs
Cases == Send \/ \E m \in msgs : UNCHANGED msgs /\ CASE m = 1 -> Mark(m) [] m = 2 -> Other(m)
Receive == (\E m \in msgs : OnOne(m)) \/ (\E m \in msgs : OnTwo(m))
Apart == Send \/ Receive
Nameless == Send \/ \E m \in msgs : OnOne(m) \/ (m = 2 /\ seen' = 2 /\ UNCHANGED msgs)
Shared == Send \/ \E m \in msgs : (IF m = 2 THEN Mark(3) ELSE Mark(m)) /\ UNCHANGED msgs
Tested == Send \/ (seen' = 1 /\ UNCHANGED msgs /\ (Mark(1) \/ Other(0)))
Panic == seen' = 9
Defensive == Send \/ \E m \in msgs : UNCHANGED msgs /\ CASE m = 1 -> Mark(m) [] OTHER -> Panic
Small == seen < 9
====
--- config
INIT Init NEXT Defensive INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Plain INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: The handler OnTwo never runs
--- config
INIT Init NEXT Plain INVARIANT Small CONSTANTS Sent = {1, 2} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Plain INVARIANT Small CONSTANTS Sent = {1} Aborts = FALSE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Plain INVARIANT Small CONSTANTS Sent = {3} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: This part of Plain is never enabled
--- config
INIT Init NEXT LateGuard INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: The handler Late
--- config
INIT Init NEXT LateGuard INVARIANT Small CONSTANTS Sent = {1, 2} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Arms INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: The handler Other
--- config
INIT Init NEXT Arms INVARIANT Small CONSTANTS Sent = {1, 2} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Cases INVARIANT Small CONSTANTS Sent = {2} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: The handler Mark
--- config
INIT Init NEXT Cases INVARIANT Small CONSTANTS Sent = {1, 2} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Apart INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: The handler OnTwo
--- config
INIT Init NEXT Nameless INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 1
warning: This part of the action never runs
--- config
INIT Init NEXT Nameless INVARIANT Small CONSTANTS Sent = {1, 2} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Shared INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Tested INVARIANT Small CONSTANTS Sent = {1} Aborts = TRUE
--- expect
verdict: ok
warnings: 0
