---- MODULE GraphTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Graphs, Sequences
====
