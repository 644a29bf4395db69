---- MODULE OperatorSpellings ----
\* Strings that spell an operator rank in the language's order, before the spec's own.
Least(S) == CHOOSE s \in S : TRUE
ASSUME Least({"add", "+", "-", "*"}) = "*"
ASSUME Least({">", "<", "="}) = "="
ASSUME Least({"maybe", "TRUE", "FALSE"}) = "FALSE"
ASSUME Least({"maybe", "add"}) = "add"
====
--- expect
verdict: ok
