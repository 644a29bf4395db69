---- MODULE SymmetryAndConstants ----
EXTENDS FiniteSets, Naturals, TLC
CONSTANTS a, b, c
VARIABLE up
Nodes == {a, b, c}
Sym == Permutations(Nodes)
Init == up = {}
InitWithLeader == up = {CHOOSE n \in Nodes : TRUE}
Next == \E n \in Nodes : up' = up \cup {n}
Last == CHOOSE n \in Nodes : n # a /\ n # b
NotLastAlone == up # {Last}
First(S) == CHOOSE n \in S : TRUE
Leads(S) == Cardinality(up) = 1 => First(S) \in up
FirstLeads == Leads(Nodes)
Rank == a :> 1 @@ b :> 2 @@ c :> 3
RankedLow == Cardinality(up) = 1 => \A n \in up : LET r == Rank[n] IN r < 3
Either(x, y, z) == up \subseteq {x, y, z}
Whole == (Cardinality(up) = 2 => up \in {{a, b}, {b, c}, {a, c}}) /\ Either(a, b, c) /\ up \in SUBSET Nodes
Harmless == Last \in up \/ Last \notin up
====
--- config
CONSTANTS a = a b = b c = c INIT Init NEXT Next SYMMETRY Sym INVARIANT NotLastAlone
--- expect
verdict: violated NotLastAlone
trace: 2
--- config
CONSTANTS a = a b = b c = c INIT Init NEXT Next SYMMETRY Sym INVARIANT FirstLeads
--- expect
verdict: violated FirstLeads
trace: 2
--- config
CONSTANTS a = a b = b c = c INIT Init NEXT Next SYMMETRY Sym INVARIANT RankedLow
--- expect
verdict: violated RankedLow
trace: 2
--- config
CONSTANTS a = a b = b c = c INIT Init NEXT Next SYMMETRY Sym INVARIANT Whole
--- expect
verdict: ok
distinct: 4
warnings: 0
--- config
CONSTANTS a = a b = b c = c INIT Init NEXT Next SYMMETRY Sym INVARIANT Harmless
--- expect
verdict: ok
distinct: 6
warning: changed by 4 of the 6 permutations
--- config
CONSTANTS a = a b = b c = c INIT InitWithLeader NEXT Next SYMMETRY Sym INVARIANT Whole
--- expect
verdict: ok
distinct: 3
warnings: 0
