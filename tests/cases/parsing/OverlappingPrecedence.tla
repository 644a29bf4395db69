---- MODULE OverlappingPrecedence ----
ASSUME TRUE /\ FALSE \/ TRUE
====
--- expect
verdict: error
exit: 150
