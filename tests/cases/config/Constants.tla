---- MODULE Constants ----
EXTENDS Naturals
CONSTANTS Top, Step(_)
VARIABLE x
None == CHOOSE n : n \notin Nat
ByOne(n) == n + 1
Few == 0..3
Init == x = None
Next == IF x = None THEN x' \in Nat ELSE x' = Step(x) % Top
====
--- config
INIT Init NEXT Next
CONSTANTS Top = 5  Step <- ByOne  None = None  Nat <- Few
--- expect
verdict: ok
distinct: 6
--- config
INIT Init NEXT Next
CONSTANTS Top = 5  Step <- ByOne  None = None  Nat <- Few
--- options
constant: Top = 3 + 4
--- expect
verdict: ok
distinct: 8
--- config
INIT Init NEXT Next
CONSTANTS Step <- ByOne  None = None  Nat <- Few
--- expect
verdict: error
exit: 151
error: Top
