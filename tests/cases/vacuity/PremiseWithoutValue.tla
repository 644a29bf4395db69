---- MODULE PremiseWithoutValue ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x = 9 /\ x' = 0
\* There is no step, so the check never evaluates this set, which has no value.
Steps == [][\A e \in <<{}>>[x] : x' = e]_x
====
--- config
INIT Init NEXT Next PROPERTY Steps CHECK_DEADLOCK FALSE
--- expect
verdict: ok
warning: never enabled
warnings: 1
