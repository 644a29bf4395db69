---- MODULE QueueInAProperty ----
\* A log is matched unless the queue runs empty before its end.
EXTENDS Naturals, Sequences, TLC
CONSTANT Longest
VARIABLES line, total
Log == <<1, 2, 4, 7>>
Init == line = 1 /\ total = 0
Next == /\ line <= Len(Log)
        /\ \E step \in 1..Longest : total' = total + step
        /\ total' = Log[line]
        /\ line' = line + 1
Spec == Init /\ [][Next]_<<line, total>>
Matched == [](line <= Len(Log) => [](TLCGet("queue") = 1 \/ line > Len(Log)))
====
--- config
SPECIFICATION Spec CONSTANT Longest = 3 PROPERTY Matched CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 5
--- config
SPECIFICATION Spec CONSTANT Longest = 2 PROPERTY Matched CHECK_DEADLOCK FALSE
--- expect
verdict: violated Matched
last: line = 4
