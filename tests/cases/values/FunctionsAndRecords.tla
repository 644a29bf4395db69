---- MODULE FunctionsAndRecords ----
EXTENDS Naturals, TLC
f == [i \in 1..2 |-> [n |-> i, seen |-> {}]]
ASSUME <<1, 4>> = [i \in 1..2 |-> i * i] /\ [a |-> 1] = ("a" :> 1)
ASSUME DOMAIN f = 1..2 /\ DOMAIN f[1] = {"n", "seen"}
ASSUME [f EXCEPT ![2].n = @ + 5, ![2].n = @ * 2][2].n = 14
ASSUME [i \in 1..2, j \in 1..2 |-> i * 10 + j][2, 1] = 21
ASSUME (1 :> "left" @@ 1 :> "right" @@ 2 :> "more") = <<"left", "more">>
====
--- expect
verdict: ok
