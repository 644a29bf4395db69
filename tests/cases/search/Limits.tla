---- MODULE Limits ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 10
Not3 == x # 3
====
--- config
INIT Init NEXT Next
--- options
max-states: 9
--- expect
verdict: incomplete
exit: 30
--- config
INIT Init NEXT Next
--- options
max-depth: 9
--- expect
verdict: incomplete
--- config
INIT Init NEXT Next
--- options
max-states: 10
max-depth: 10
--- expect
verdict: ok
--- config
INIT Init NEXT Next INVARIANT Not3
--- options
continue
--- expect
verdict: violated Not3
exit: 12
distinct: 10
trace: 4
--- config
INIT Init NEXT Next INVARIANT Not3
--- options
continue
max-states: 6
--- expect
verdict: violated Not3
