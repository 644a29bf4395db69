---- MODULE Generate ----
EXTENDS Integers, FiniteSets, TLC
VARIABLES f, n
ASSUME TLCGet("config").mode = "generate"
Init == f = <<>> /\ n = 0
\* Far too many successors to list.
Draw == n < 3 /\ f' \in [1..30 -> 0..9] /\ \E s \in SUBSET (1..50), k \in 1..1000000 : s # {} /\ k > 9 /\ n' = n + 1
Rest == n = 3 /\ n' = 4 /\ f' \subseteq 1..40
\* One choice among many is open, and none after it.
Needle == n = 0 /\ UNCHANGED f /\ \E k \in n..5000 : k = 4321 /\ n' = k
Either == n = 0 /\ UNCHANGED f /\ (n' = 1 \/ n' = 2 \/ n' = 3)
Wide == n = 0 /\ UNCHANGED f /\ n' \in 1..100
Cut == \E s \in (SUBSET (1..50)) \ {{}} : n' = n + 1 /\ f' \in {t \in SUBSET s : 1 \notin t}
Kept == n < 4 /\ (n > 0 => 1 \notin f)
After == TRUE
Next == Draw \/ Rest
Short == n < 4
NotThird == n # 3
Narrow == n \in {0, 77}
====
--- config
INIT Init NEXT Next INVARIANT Short POSTCONDITION After
--- options
simulate: 1
generate
--- expect
verdict: violated Short
actions: Draw Draw Draw Rest
generated: 5
--- config
INIT Init NEXT Needle
--- options
simulate: 1
generate
--- expect
verdict: deadlock
last: n = 4321
--- config
INIT Init NEXT Either INVARIANT NotThird CHECK_DEADLOCK FALSE
--- options
simulate: 60
generate
--- expect
verdict: violated NotThird
--- config
INIT Init NEXT Wide CONSTRAINT Narrow
--- options
simulate: 1
generate
--- expect
verdict: deadlock
last: n = 77
--- config
INIT Init NEXT Cut INVARIANT Kept
--- options
simulate: 1
generate
--- expect
verdict: violated Kept
trace: 5
