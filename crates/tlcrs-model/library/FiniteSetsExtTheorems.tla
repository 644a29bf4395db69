---- MODULE FiniteSetsExtTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS FiniteSets, FiniteSetsExt, Integers
====
