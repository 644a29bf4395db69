---- MODULE NoVariableInsideAnIf ----
\* An IF hides a variable from UNCHANGED and from `=`, even when its condition is a constant.
VARIABLES p, q
vars == <<p, q>>
Init == p = 0 /\ q = 0
Tuple == UNCHANGED (IF TRUE THEN <<p, q>> ELSE p)
Named == UNCHANGED (CASE FALSE -> p [] OTHER -> vars)
Put(v) == v = 1
Target == q' = q /\ Put(IF TRUE THEN LET r == p' IN r ELSE 0)
====
--- config
INIT Init NEXT Tuple
--- expect
verdict: error
exit: 75
--- config
INIT Init NEXT Named
--- expect
verdict: error
exit: 75
--- config
INIT Init NEXT Target
--- expect
verdict: error
exit: 75
