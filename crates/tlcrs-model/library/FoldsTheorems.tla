---- MODULE FoldsTheorems ----
\* Stands in for a library of theorems, which only proofs use.
EXTENDS Folds, FiniteSets
====
