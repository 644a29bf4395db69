---- MODULE Parameters ----
EXTENDS Naturals
VARIABLES a, b
A(n) == INSTANCE Counter WITH count <- a, Top <- n
B == INSTANCE Counter WITH count <- b, Top <- 1
Init == A(2)!Init /\ B!Init
Next == (A(2)!Tick /\ UNCHANGED b) \/ (B!Tick /\ UNCHANGED a)
Full == A(2)!Stuck /\ B!Stuck
NeverFull == ~Full
====
--- module Counter
---- MODULE Counter ----
EXTENDS Naturals
CONSTANT Top
VARIABLE count
Init == count = 0
Tick == count < Top /\ count' = count + 1
Stuck == ~ENABLED Tick
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 6
--- config
INIT Init NEXT Next INVARIANT NeverFull
--- expect
verdict: violated NeverFull
trace: 4
