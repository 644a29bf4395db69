---- MODULE Possible ----
EXTENDS Integers, TLC
VARIABLES x, y
Init == x = 0 /\ y = 0
Next == x' = (x + 1) % 4 /\ y' \in {y, 1}
Start == x = 0 /\ y = 0
Three == x = 3
Five == x = 5
Wraps == x' < x
Jumps == x' = x + 2
Broken == 1 \div (3 - x) >= 0
Later == <>Three
Low == x < 3
Rising == x' > x
Never == x # 2
Counted == TLCGet("all:named")["s:_possible"][1] = [Three |-> 3, Wraps |-> 3]
====
--- config
INIT Init NEXT Next _POSSIBLE Start Three Wraps
--- expect
verdict: ok
distinct: 8
warnings: 0
--- config
INIT Init NEXT Next _POSSIBLE Three Wraps POSTCONDITION Counted
--- expect
verdict: ok
--- config
INIT Init NEXT Next _POSSIBLE Three Five
--- expect
verdict: postcondition
exit: 10
--- config
INIT Init NEXT Next _POSSIBLE Jumps
--- expect
verdict: postcondition
--- config
INIT Init NEXT Next _POSSIBLE Three CONSTRAINT Low
--- expect
verdict: postcondition
--- config
INIT Init NEXT Next _POSSIBLE Wraps ACTION_CONSTRAINT Rising
--- expect
verdict: postcondition
--- config
INIT Init NEXT Next _POSSIBLE Five INVARIANT Never
--- expect
verdict: violated Never
--- config
INIT Init NEXT Next _POSSIBLE Broken
--- expect
verdict: error
--- config
INIT Init NEXT Next _POSSIBLE Later
--- expect
verdict: error
exit: 151
error: temporal formula
--- config
INIT Init NEXT Next _POSSIBLE Wraps
--- options
simulate: 3
--- expect
verdict: sampled
--- config
INIT Init NEXT Next _POSSIBLE Wraps
--- options
simulate: 3
depth: 3
--- expect
verdict: postcondition
