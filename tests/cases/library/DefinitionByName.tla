---- MODULE DefinitionByName ----
EXTENDS Integers, TLCExt
VARIABLE x
Init == x = 0
Next == x' = x + 1
Small == x < 2
Natural == x >= 0
Twice(n) == 2 * n
Literal == TLCEvalDefinition("Small")
Listed == \A name \in {"Natural", "Small"} : TLCEvalDefinition(name)
WithParameter == TLCEvalDefinition("Twice")
====
--- config
INIT Init NEXT Next INVARIANT Literal
--- expect
verdict: violated Literal
trace: 3
--- config
INIT Init NEXT Next INVARIANT Listed
--- expect
verdict: violated Listed
trace: 3
--- config
INIT Init NEXT Next INVARIANT WithParameter
--- expect
verdict: error
error: without parameters
