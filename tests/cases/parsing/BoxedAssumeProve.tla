---- MODULE BoxedAssumeProve ----
VARIABLE x
THEOREM Lasts == []ASSUME NEW P, x = P []PROVE x = P
  <1>1. SUFFICES []ASSUME CASE x -> TRUE [] OTHER -> FALSE []PROVE []x
    OBVIOUS
  <1>2. QED
Init == x = 0
Next == UNCHANGED x
PROVED == TRUE
ASSUME CASE FALSE -> FALSE []PROVED -> TRUE
====
--- config
INIT Init NEXT Next
--- expect
verdict: ok
