---- MODULE InActions ----
EXTENDS Naturals, TLC
VARIABLES x, y
Init == x = 0 /\ y = 0
BadIndex == x' = x + 1 /\ y' = <<5, 6>>[x']
Clash == x' = x + 1 /\ y' = (x = "one")
Asserts == Assert(x < 2, "too far") /\ x' = x + 1 /\ y' = y
Divides == x' = x + 1 /\ y' = 6 \div (1 - x)
Forgets == x' = x + 1
ReadsAhead == y' = x' /\ x' = 1
====
--- config
INIT Init NEXT BadIndex
--- expect
verdict: error
exit: 75
at: <<5, 6>>[x']
trace: 3
--- config
INIT Init NEXT Clash
--- expect
verdict: error
exit: 75
error: "one"
--- config
INIT Init NEXT Asserts
--- expect
verdict: error
exit: 14
last: x = 2
--- config
INIT Init NEXT Divides
--- expect
verdict: error
exit: 255
trace: 2
--- config
INIT Init NEXT Forgets
--- expect
verdict: error
exit: 75
last: y = null
--- config
INIT Init NEXT ReadsAhead
--- expect
verdict: error
exit: 75
