---- MODULE Statistics ----
\* Tests of the counts that a simulation gathers.
EXTENDS Naturals

\* Whether the actual counts pass Pearson's test against the expected proportions. Both are functions
\* on one domain. The level of significance is a string, such as "0.05".
ChiSquare(expected, actual, alpha) == NATIVE
====
