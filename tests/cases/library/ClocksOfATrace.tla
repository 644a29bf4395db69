---- MODULE ClocksOfATrace ----
EXTENDS Integers, TLC, ShiViz
VARIABLE step
States == << [pc |-> [a |-> 0, b |-> 0]], [pc |-> [a |-> 0, b |-> 1]], [pc |-> [a |-> 0, b |-> 1]], [pc |-> [a |-> 1, b |-> 1]] >>
Init == step = 1
Next == step < 4 /\ step' = step + 1
Hosts == Host = <<"--", "b", "b", "a">>[step]
Clocks == step = 4 => Clock = "{\"a\":1,\"b\":2}"
====
--- config
INIT Init NEXT Next INVARIANTS Hosts Clocks CHECK_DEADLOCK FALSE
CONSTANT _TETrace <- [Toolbox] States
--- expect
verdict: ok
distinct: 4
