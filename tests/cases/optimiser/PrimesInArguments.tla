---- MODULE PrimesInArguments ----
\* An argument such as `a' = 2` is a test here, so the step depends on `a` although it leaves `a` alone.
EXTENDS Integers
VARIABLES a, out, tick
RECURSIVE Count(_, _)
Count(test, k) == IF k > 0 THEN Count(test, k - 1) ELSE IF test THEN 7 ELSE 0
Init == a = 0 /\ out = 0 /\ tick = 0
Tick == tick < 30 /\ tick' = tick + 1 /\ a' = (IF tick >= 24 THEN 2 ELSE 0) /\ out' = 0
ByEquality == Tick \/ (UNCHANGED <<a, tick>> /\ out' = Count(a' = 2, 3))
ByUnchanged == Tick \/ (a' = 2 /\ tick' = 30 /\ out' = Count(UNCHANGED a, 3))
Quiet == out = 0
====
--- config
INIT Init NEXT ByEquality INVARIANT Quiet
--- expect
verdict: violated Quiet
trace: 27
--- config
INIT Init NEXT ByUnchanged INVARIANT Quiet
--- expect
verdict: violated Quiet
trace: 3
