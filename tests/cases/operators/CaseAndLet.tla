---- MODULE CaseAndLet ----
EXTENDS Naturals
Size(n) == CASE n < 5 -> "small" [] n < 50 -> "medium" [] OTHER -> "large"
Second(unused, used) == used
Has(n) == \E i \in 1..3 : i = n
ASSUME <<Size(1), Size(9), Size(99)>> = <<"small", "medium", "large">>
ASSUME LET double(n) == n + n  four == double(2) IN double(four) = 8
\* What is never used is never evaluated.
ASSUME Second(1 \div 0, 2) = 2 /\ LET unused == <<>>[1] IN TRUE
\* The argument's i is not the one that Has binds.
ASSUME \A i \in {7} : ~Has(i)
Labelled == first:: 1 < 2
ASSUME Labelled
====
--- expect
verdict: ok
