---- MODULE FunctionTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Functions, Integers, FiniteSets
====
