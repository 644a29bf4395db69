---- MODULE OwnNames ----
\* Releases of SequencesExt differ in whether they bring these names along.
EXTENDS SequencesExt
CONSTANT Range
Max(a, b) == IF a > b THEN a ELSE b
EmptyBag == "ours"
ASSUME Max(1, 2) = Range /\ EmptyBag = "ours" /\ ToSet(<<1>>) = {1}
====
--- config
CONSTANT Range = 2
--- expect
verdict: ok
