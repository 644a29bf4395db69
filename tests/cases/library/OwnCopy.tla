---- MODULE OwnCopy ----
EXTENDS FiniteSetsExt
\* TLC replaces Quantify whatever its text says, and leaves Max alone.
ASSUME Quantify({1, 2}, LAMBDA n : TRUE) = 2
ASSUME Max({1, 2}) = "ours"
====
--- module FiniteSetsExt
---- MODULE FiniteSetsExt ----
Quantify(S, P(_)) == "ours"
Max(S) == "ours"
====
--- expect
verdict: ok
