---- MODULE SequenceTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Sequences, Functions
====
