---- MODULE UnknownName ----
Limit == 3
ASSUME Limmit = 3
====
--- expect
verdict: error
exit: 150
at: Limmit
error: did you mean `Limit`?
