---- MODULE Randomization ----
\* Random samples of sets, which may be far too large to list.
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets

\* A subset with k elements.
RandomSubset(k, S) == NATIVE
\* Up to k subsets, with n elements on average.
RandomSetOfSubsets(k, n, S) == NATIVE
\* Up to k subsets, each of which has an element with a probability like "0.25".
RandomSubsetSet(k, probability, S) == NATIVE
\* The sizes of five samples.
TestRandomSetOfSubsets(k, n, S) == [sample \in 1..5 |-> Cardinality(RandomSetOfSubsets(k, n, S))]
====
