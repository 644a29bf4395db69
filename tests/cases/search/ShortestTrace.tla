---- MODULE ShortestTrace ----
EXTENDS Naturals
VARIABLE x
Init == x = 1
Add == x < 100 /\ x' = x + 1
Double == x < 100 /\ x' = x * 2
Next == Add \/ Double
Not21 == x # 21
Above1 == x > 1
====
--- config
INIT Init NEXT Next INVARIANT Not21
--- expect
verdict: violated Not21
exit: 12
trace: 7
actions: Add Double Add Double Double Add
--- config
INIT Init NEXT Next INVARIANT Not21 Above1
--- expect
verdict: violated Above1
exit: 12
trace: 1
