---- MODULE ExtendedAssumptions ----
EXTENDS Base
====
--- module Base
---- MODULE Base ----
EXTENDS Naturals
CONSTANT N
ASSUME N > 0
====
--- config
CONSTANT N = 1
--- expect
verdict: ok
--- config
CONSTANT N = 0
--- expect
verdict: assumption
exit: 10
