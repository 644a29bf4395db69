---- MODULE QuorumTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Quorum, Integers, FiniteSets
====
