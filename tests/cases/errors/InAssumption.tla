---- MODULE InAssumption ----
ASSUME (CHOOSE n \in {1} : n = 2) = 1
====
--- expect
verdict: error
exit: 10
at: CHOOSE n \in {1} : n = 2
