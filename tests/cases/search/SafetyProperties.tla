---- MODULE SafetyProperties ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Moves == [][x' # x]_x
Grows == [][x' > x]_x
Low == [](x < 2)
StartsHigh == x = 2
====
--- config
INIT Init NEXT Next PROPERTY Moves
--- expect
verdict: ok
--- config
\* The offending step leads to a state that was seen before.
INIT Init NEXT Next PROPERTY Grows
--- expect
verdict: violated Grows
exit: 13
trace: 4
last: x = 0
--- config
INIT Init NEXT Next PROPERTY Low
--- expect
verdict: violated Low
exit: 12
--- config
INIT Init NEXT Next PROPERTY StartsHigh
--- expect
verdict: violated StartsHigh
exit: 13
trace: 1
