---- MODULE IdleActions ----
EXTENDS Naturals
CONSTANT Crashes
VARIABLE x
Init == x = 0
Move(i) == x = i /\ x' = 1 - i
Either == (x = 0 /\ x' = 1) \/ (x = 7 /\ x' = 0)
Jump(i) == x > 5 /\ x' = i
Crash == Crashes /\ x' = 0
Healthy == (\E i \in 0..3 : Move(i)) \/ Either \/ Crash
Next == Healthy \/ (\E i \in 0..3 : Jump(i)) \/ (x = 9 /\ x' = 0)
Small == x < 2
====
--- config
INIT Init NEXT Healthy INVARIANT Small CONSTANT Crashes = FALSE
--- expect
verdict: ok
warnings: 0
--- config
INIT Init NEXT Next INVARIANT Small CONSTANT Crashes = FALSE
--- expect
verdict: ok
warning: The action Jump is never enabled
warning: This part of Next is never enabled
warnings: 2
