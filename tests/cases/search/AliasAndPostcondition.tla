---- MODULE AliasAndPostcondition ----
EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 3
Small == x < 2
Shown == [tenfold |-> 10 * x]
SawThree == TLCGet("distinct") = 3
SawFour == TLCGet("distinct") = 4
====
--- config
INIT Init NEXT Next INVARIANT Small ALIAS Shown
--- expect
verdict: violated Small
last: tenfold = 20
--- config
INIT Init NEXT Next POSTCONDITION SawThree
--- expect
verdict: ok
--- config
INIT Init NEXT Next POSTCONDITION SawFour
--- expect
verdict: postcondition
exit: 10
