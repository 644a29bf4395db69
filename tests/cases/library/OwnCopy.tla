---- MODULE OwnCopy ----
EXTENDS FiniteSetsExt, Sequences
\* TLC would replace the first and the last by Java, whatever their texts say.
ASSUME Quantify({1, 2}, LAMBDA n : TRUE) = "ours"
ASSUME Max({1, 2}) = "ours"
ASSUME Len(<<1>>) = "ours"
\* These only stand in for Java.
ASSUME kSubset(1, {1}) = {{1}} /\ Head(<<7>>) = 7
====
--- module FiniteSetsExt
---- MODULE FiniteSetsExt ----
Quantify(S, P(_)) == "ours"
Max(S) == "ours"
kSubset(k, S) == CHOOSE subsets : TRUE
====
--- module Sequences
---- MODULE Sequences ----
Len(s) == "ours"
Head(s) == (TRUE)
====
--- expect
verdict: ok
warning: your definition of `Quantify` is used
warning: `kSubset` looks like a placeholder
warnings: 4
