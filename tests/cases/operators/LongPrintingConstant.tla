---- MODULE LongPrintingConstant ----
\* A constant that prints and would never end holds up no run that does not use it.
EXTENDS Integers, TLC
Short == PrintT("short")
Endless == PrintT("endless") /\ \E set \in SUBSET (1..60) : 61 \in set
Both == Short /\ Endless
Long == PrintT("long") /\ \A a, b \in 1..1100 : a + b > 1
ASSUME Long
====
--- expect
verdict: ok
printed: "short"
printed: "long"
