---- MODULE Proofs ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x' = 1 - x
Small == x < 2
THEOREM Safe == Init /\ [][Next]_x => []Small
<1>1. Init => Small BY DEF Init, Small
<1>2. ASSUME Small, [Next]_x PROVE Small'
  <2>1. CASE Next OBVIOUS
  <2> QED OMITTED
<1> QED BY <1>1, <1>2
====
--- config
INIT Init NEXT Next INVARIANT Small
--- expect
verdict: ok
distinct: 2
