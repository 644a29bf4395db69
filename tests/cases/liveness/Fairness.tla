---- MODULE Fairness ----
EXTENDS Naturals
VARIABLES open, through
vars == <<open, through>>
Init == open = FALSE /\ through = FALSE
Swing == open' = ~open /\ UNCHANGED through
Pass == open /\ ~through /\ through' = TRUE /\ UNCHANGED open
Unfair == Init /\ [][Swing \/ Pass]_vars
Weak == Unfair /\ WF_vars(Swing) /\ WF_vars(Pass)
Strong == Unfair /\ WF_vars(Swing) /\ SF_vars(Pass)
GetsThrough == <>through
PassIsWeaklyFair == WF_vars(Pass)
PassIsStronglyFair == SF_vars(Pass)
====
--- config
SPECIFICATION Unfair PROPERTY GetsThrough
--- expect
verdict: violated GetsThrough
exit: 13
cycle: stuttering
--- config
SPECIFICATION Weak PROPERTY GetsThrough
--- expect
verdict: violated GetsThrough
cycle: back
--- config
SPECIFICATION Strong PROPERTIES GetsThrough PassIsWeaklyFair
--- expect
verdict: ok
--- config
SPECIFICATION Weak PROPERTIES PassIsWeaklyFair PassIsStronglyFair
--- expect
verdict: violated PassIsStronglyFair
