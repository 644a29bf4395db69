---- MODULE Toolbox ----
\* What the specs that replay a trace extend. Their configs replace _TETrace.
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC

_TETrace == NATIVE
_TEPosition ==
    LET last == Cardinality(DOMAIN _TETrace)
    IN IF TLCGet("level") < last THEN TLCGet("level") + 1 ELSE last
====
