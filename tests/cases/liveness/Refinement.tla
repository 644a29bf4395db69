---- MODULE Refinement ----
EXTENDS Naturals
VARIABLE minute
Tick == minute' = (minute + 1) % 6
Unfair == minute = 0 /\ [][Tick]_minute
Spec == Unfair /\ WF_minute(Tick)
Right == INSTANCE Hours WITH hour <- minute \div 2
Wrong == INSTANCE Hours WITH hour <- (minute * 2) % 3
Refines == Right!Spec
Skips == Wrong!Spec
====
--- module Hours
---- MODULE Hours ----
EXTENDS Naturals
VARIABLE hour
Next == hour' = (hour + 1) % 3
Spec == hour = 0 /\ [][Next]_hour /\ WF_hour(Next)
====
--- config
SPECIFICATION Spec PROPERTY Refines
--- expect
verdict: ok
distinct: 6
--- config
SPECIFICATION Spec PROPERTY Skips
--- expect
verdict: violated Skips
trace: 2
--- config
SPECIFICATION Unfair PROPERTY Refines
--- expect
verdict: violated Refines
cycle: stuttering
