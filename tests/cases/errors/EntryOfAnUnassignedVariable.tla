---- MODULE EntryOfAnUnassignedVariable ----
\* The error is at the variable, whatever is taken of it.
VARIABLES f, x
Init == f = <<0>> /\ x = 0
EarlyInit == x = f[1] /\ f = <<0>>
TestingInit == f[1] = 0 /\ Init
Next == x' = f'[1] /\ f' = f
====
--- config
INIT Init NEXT Next
--- expect
verdict: error
error: is read before it has been given a value
at: f
--- config
INIT EarlyInit NEXT Next
--- expect
verdict: error
at: f
--- config
INIT TestingInit NEXT Next
--- expect
verdict: error
at: f
