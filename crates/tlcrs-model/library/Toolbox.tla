---- MODULE Toolbox ----
\* What the specs that replay a trace extend. Their configs replace _TETrace.
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC

_TETrace == NATIVE
_TEPosition ==
    LET last == Cardinality(DOMAIN _TETrace)
        level == TLCGet("level")
    IN IF level >= last THEN last ELSE IF level > 0 THEN level ELSE 1
====
