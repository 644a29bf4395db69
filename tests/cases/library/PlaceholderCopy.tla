---- MODULE PlaceholderCopy ----
EXTENDS Statistics
\* The text of a user's copy is a placeholder, and must not pass the test.
ASSUME ChiSquare(<<1, 1>>, <<100, 0>>, "0.05")
====
--- module Statistics
---- MODULE Statistics ----
ChiSquare(wanted, seen, level) == TRUE
====
--- expect
verdict: assumption
