---- MODULE BagsTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Bags, FiniteSets, Integers
====
