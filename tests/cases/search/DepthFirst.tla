---- MODULE DepthFirst ----
EXTENDS Integers, Sequences, TLC
VARIABLE s
Init == s = <<>>
\* A tree with 3^40 leaves.
Grow == \E d \in 1..3 : s' = Append(s, d)
Shallow == Len(s) < 40
Done == Len(s) = 40 => TLCSet("exit", TRUE)
Reached == TLCGet("stats").diameter >= 40

Start == s \in {0, 1}
Round == s' \in {(s + 1) % 5, (s + 2) % 5}
Fair == Start /\ [][Round]_s /\ WF_s(Round)
Moves == []<>(s \in {0, 1})
Returns == []<>(s = 0)
Climb == s < 4 /\ s' = s + 1
Low == s < 3
Odd == s \notin {0, 3}
====
--- config
INIT Init NEXT Grow INVARIANT Shallow
--- options
depth-first
--- expect
verdict: violated Shallow
trace: 41
distinct: 119
--- config
INIT Init NEXT Grow CONSTRAINT Done POSTCONDITION Reached
--- options
depth-first
--- expect
verdict: exited
distinct: 121
--- config
SPECIFICATION Fair PROPERTY Moves
--- options
depth-first
--- expect
verdict: ok
distinct: 5
generated: 12
--- config
SPECIFICATION Fair PROPERTY Returns
--- options
depth-first
--- expect
verdict: violated Returns
cycle: back
--- config
INIT Start NEXT Climb
--- options
depth-first
--- expect
verdict: deadlock
actions: Climb Climb Climb
--- config
INIT Start NEXT Round INVARIANT Odd
--- options
depth-first
continue
--- expect
verdict: violated Odd
trace: 1
distinct: 5
--- config
INIT Start NEXT Round INVARIANT Low CONSTRAINT Low
--- options
depth-first
--- expect
verdict: violated Low
last: s = 3
--- config
INIT Init NEXT Grow
--- options
depth-first
max-states: 50
--- expect
verdict: incomplete
