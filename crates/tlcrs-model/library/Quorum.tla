---- MODULE Quorum ----
\* The families of subsets of S that are not empty, overlap pairwise, and hold each member's supersets.
QuorumSystem(S) ==
    {family \in (SUBSET SUBSET S) \ {{}} :
        \A quorum \in family :
            /\ \A node \in S : quorum \cup {node} \in family
            /\ S \ quorum \notin family}
====
