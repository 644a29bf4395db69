---- MODULE LargeSetsByDescription ----
EXTENDS Integers, FiniteSets, FiniteSetsExt, Sequences
ASSUME [{1, 2} -> Nat] # [{1, 3} -> Nat] /\ [{1} -> Nat] # [{1} -> Int] /\ [1..2 -> Nat] = Nat \X Nat
ASSUME [f : Nat] # [g : Nat] /\ [f : Nat] = [{"f"} -> Nat] /\ [f : Nat, g : {1}] # [f : Nat, g : {2}]
ASSUME [f : Nat, g : {}] = [h : Nat, i : {}] /\ Seq([f : Nat]) # Seq([g : Nat]) /\ Seq(1..20) = Seq({n \in 1..20 : TRUE})
ASSUME 1..30 \in kSubset(30, 1..60) /\ 1..29 \notin kSubset(30, 1..60) /\ 0..29 \notin kSubset(30, 1..60)
ASSUME Cardinality(kSubset(20, 1..50)) = 47129212243960 /\ kSubset(2, 1..3) = {{1, 2}, {1, 3}, {2, 3}}
====
--- expect
verdict: ok
