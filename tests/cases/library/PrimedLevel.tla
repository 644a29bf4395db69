---- MODULE PrimedLevel ----
EXTENDS Naturals, Sequences, TLC, TLCExt
VARIABLE x
Level == TLCGet("level")
Init == x = 1
Next == x < 4 /\ x' = TLCGet("level")'
Deeper == [][Level' = Level + 1]_x
Longer == [][Len(Trace') = Len(Trace) + 1]_x
====
--- config
INIT Init NEXT Next PROPERTIES Deeper Longer CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 4
