---- MODULE ExitFinishesTheState ----
\* TLCSet("exit", TRUE) is true, and ends the search once the state in hand is done with.
EXTENDS Integers, TLC
VARIABLE n
StopAt(k) == n = k => TLCSet("exit", TRUE)
Init == n = 0
Next == n' = n + 1
Fork == StopAt(2) /\ n' \in {n + 1, n + 10}
Stop == StopAt(4)
StopFirst == StopAt(0)
Small == n < 4
StopThenSmall == Stop /\ Small
NotTwelve == n # 12
Counted == TLCGet("distinct") = 5
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE CONSTRAINT Stop INVARIANT Small
--- expect
verdict: violated Small
trace: 5
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT StopThenSmall
--- expect
verdict: violated StopThenSmall
trace: 5
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE CONSTRAINT Stop POSTCONDITION Counted
--- expect
verdict: exited
distinct: 5
depth: 5
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE CONSTRAINT StopFirst
--- expect
verdict: exited
distinct: 1
--- config
INIT Init NEXT Fork INVARIANT NotTwelve
--- expect
verdict: violated NotTwelve
trace: 4
