---- MODULE GraphsAndRelations ----
EXTENDS Graphs, Relation, Integers, Sequences, FiniteSets
U == INSTANCE UndirectedGraphs
Nodes == 1..3
Leads(G, a, b) == \E p \in SimplePath(G) : p[1] = a /\ p[Len(p)] = b
ASSUME \A G \in Graphs(Nodes) :
    LET R == [a, b \in Nodes |-> <<a, b>> \in G.edge]
        Plus == TransitiveClosure(R, Nodes)
    IN /\ IsDirectedGraph(G) /\ \A p \in SimplePath(G) : p \in Path(G)
       /\ \A a, b \in Nodes :
            /\ AreConnectedIn(a, b, G) = Leads(G, a, b)
            /\ ConnectionsIn(G)[a, b] = Leads(G, a, b)
            /\ Plus[a, b] = \E c \in Successors(G, a) : Leads(G, c, b)
            /\ Plus[a, b] = (b \in Descendants(G, a)) /\ Plus[a, b] = (a \in Ancestors(G, b))
       /\ IsDag(G) = IsIrreflexive(Plus, Nodes)
       /\ IsStronglyConnected(G) = IsConnected(R, Nodes)
       /\ IsTransitive(R, Nodes) = (Plus = R)
       /\ IsUndirectedGraph(G) = IsSymmetric(R, Nodes)
       /\ Roots(G) = Leaves(Transpose(G))
Count(P(_)) == Cardinality({R \in [Nodes \X Nodes -> BOOLEAN] : P(R)})
ASSUME Count(LAMBDA R : IsPartiallyOrdered(R, Nodes)) = 19
ASSUME Count(LAMBDA R : IsStrictlyPartiallyOrdered(R, Nodes)) = 19
ASSUME Count(LAMBDA R : IsTotallyOrdered(R, Nodes)) = 6
ASSUME Count(LAMBDA R : IsStrictlyTotallyOrdered(R, Nodes)) = 6
ASSUME Count(LAMBDA R : IsAsymmetric(R, Nodes)) = 27
ASSUME Cardinality({G \in Graphs(Nodes) : IsTreeWithRoot(G, 1)}) = 3
ASSUME Cardinality(SimplePath([node |-> Nodes, edge |-> Nodes \X Nodes])) = 15
ASSUME Cardinality(DirectedSubgraph([node |-> {1, 2}, edge |-> {<<1, 2>>}])) = 5
Islands == [node |-> 1..5, edge |-> {{1, 4}, {4, 2}, {3}}]
ASSUME U!IsUndirectedGraph(Islands) /\ ~U!IsLoopFreeUndirectedGraph(Islands)
ASSUME U!ConnectedComponents(Islands) = {{1, 2, 4}, {3}, {5}}
ASSUME U!AreConnectedIn(2, 1, Islands) /\ ~U!AreConnectedIn(3, 5, Islands)
ASSUME Cardinality({G \in U!UndirectedGraphs(Nodes) : U!IsStronglyConnected(G)}) = 32
====
--- expect
verdict: ok
