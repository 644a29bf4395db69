---- MODULE LiteralForOperator ----
EXTENDS Integers
CONSTANT Allowed(_)
VARIABLE x
Crash(node, Pick(_)) == x' = Pick(node)
Init == x = 0
Next == (Allowed(x) /\ x' = 1 - x) \/ Crash(7, LAMBDA n : n)
Unused(Op(_)) == Op(0)
Passed == Unused(Allowed)
====
--- config
INIT Init NEXT Next INVARIANT Passed
CONSTANTS Crash <- FALSE Allowed <- TRUE
--- expect
verdict: ok
distinct: 2
