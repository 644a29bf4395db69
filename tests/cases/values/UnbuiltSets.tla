---- MODULE UnbuiltSets ----
EXTENDS Integers, Sequences
\* None of these sets could be listed.
ASSUME {1, 50} \in SUBSET (1..100) /\ {0} \notin SUBSET (1..100)
ASSUME [i \in 1..40 |-> {i}] \in [1..40 -> SUBSET Nat]
ASSUME [n |-> -1, s |-> "a"] \in [n : Int, s : STRING]
ASSUME <<<<1, TRUE>>>> \in Seq(Nat \X BOOLEAN)
ASSUME 0 \notin Nat \ {0} /\ 4 \in {n \in Nat : n % 2 = 0}
ASSUME Nat \cap {-1, 1} = {1}
====
--- expect
verdict: ok
