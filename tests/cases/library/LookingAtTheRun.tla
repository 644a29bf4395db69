---- MODULE LookingAtTheRun ----
EXTENDS TLC, TLCExt, Naturals, Sequences
ASSUME TLCGet("config").worker = 1
VARIABLE x
Init == x = 0
Add(n) == x < 4 /\ x' = x + n
Double == x \in 1..2 /\ x' = 4 * x
Next == Double \/ \E n \in {1, 2} : Add(n)

KnowsItsPast == Len(Trace) = TLCGet("level") /\ Trace[Len(Trace)].x = x /\ Trace[1].x = 0
NoDouble == TLCGet("action").name # "Double"
Shown == [x |-> x, by |-> TLCGet("action").name]
Small == x < 8
Story == /\ PrintT(ToTrace(CounterExample))
         /\ PrintT({step[2].name : step \in CounterExample.action})
Outline == /\ {action.name : action \in TLCGet("spec").actions} = {"Add", "Double"}
           /\ {variable.name : variable \in TLCGet("spec").variables} = {"x"}
           /\ TLCGet("stats").distinct = 7 /\ TLCGet("diameter") = 4
           /\ TLCGet("config").mode = "bfs" /\ TLCGet("revision").timestamp > 1700000000
Sampling == LET run == TLCGet("config") IN run.mode = "simulate" /\ run.depth = 2 /\ run.traces = 9
FirstThree == TLCGet("stats").traces <= 3
AllNine == TLCGet("stats").traces = 9
====
--- config
INIT Init NEXT Next INVARIANT KnowsItsPast POSTCONDITION Outline CHECK_DEADLOCK FALSE
--- expect
verdict: ok
--- config
INIT Init NEXT Next INVARIANT NoDouble ALIAS Shown CHECK_DEADLOCK FALSE
--- expect
verdict: violated NoDouble
last: x = 4
last: by = "Double"
--- config
INIT Init NEXT Next INVARIANT Small POSTCONDITION Story CHECK_DEADLOCK FALSE
--- expect
verdict: violated Small
printed: <<[x |-> 0], [x |-> 2], [x |-> 8]>>
printed: {"Add", "Double"}
--- config
INIT Init NEXT Next INVARIANTS Sampling FirstThree CHECK_DEADLOCK FALSE
--- options
simulate: 9
depth: 2
--- expect
verdict: violated FirstThree
--- config
INIT Init NEXT Next POSTCONDITION AllNine CHECK_DEADLOCK FALSE
--- options
simulate: 9
depth: 2
--- expect
verdict: sampled
