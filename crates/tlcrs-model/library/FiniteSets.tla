---- MODULE FiniteSets ----
\* The sizes of sets.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

IsFiniteSet(S) == NATIVE
Cardinality(S) == NATIVE
====
