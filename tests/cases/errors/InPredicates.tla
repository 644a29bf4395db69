---- MODULE InPredicates ----
EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y = 0
Next == x' = (x + 1) % 3 /\ y' = y
HalfInit == x = 0
BadInit == x = <<>>[1] /\ y = 0
FailsAtOnce == <<TRUE>>[x]
FailsLater == <<TRUE>>[x + 1]
FailsOnStep == [][<<TRUE>>[x']]_x
====
--- config
INIT HalfInit NEXT Next
--- expect
verdict: error
exit: 255
--- config
INIT BadInit NEXT Next
--- expect
verdict: error
exit: 75
--- config
INIT Init NEXT Next INVARIANT FailsAtOnce
--- expect
verdict: error
exit: 75
--- config
INIT Init NEXT Next INVARIANT FailsLater
--- expect
verdict: error
exit: 76
trace: 2
--- config
INIT Init NEXT Next PROPERTY FailsOnStep
--- expect
verdict: error
exit: 75
