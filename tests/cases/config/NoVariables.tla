---- MODULE NoVariables ----
CONSTANT Fact
ASSUME Fact
Spec == [][FALSE]_<<>>
Wrong == 1 = 2
====
--- config
SPECIFICATION Spec CONSTANT Fact = TRUE
--- expect
verdict: ok
distinct: 0
--- config
SPECIFICATION Spec CONSTANT Fact = FALSE
--- expect
verdict: assumption
--- config
SPECIFICATION Spec CONSTANT Fact = TRUE INVARIANT Wrong
--- expect
verdict: error
exit: 151
