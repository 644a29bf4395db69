---- MODULE Graphs ----
\* A directed graph is a record: node is a set, and edge is a set of pairs of nodes.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation

LOCAL Graph(nodes, edges) == [node |-> nodes, edge |-> edges]
LOCAL Flipped(edges) == {<<e[2], e[1]>> : e \in edges}

EmptyGraph == Graph({}, {})
\* Every graph whose nodes are exactly S.
Graphs(S) == [node : {S}, edge : SUBSET (S \X S)]
GraphUnion(G, H) == Graph(G.node \cup H.node, G.edge \cup H.edge)
Transpose(G) == Graph(G.node, Flipped(G.edge))

IsDirectedGraph(G) == DOMAIN G = {"node", "edge"} /\ \A e \in G.edge : e \in G.node \X G.node
IsUndirectedGraph(G) == IsDirectedGraph(G) /\ Flipped(G.edge) = G.edge
DirectedSubgraph(G) ==
    UNION {[node : {part}, edge : SUBSET (G.edge \cap (part \X part))] : part \in SUBSET G.node}
UndirectedSubgraph(G) == {H \in DirectedSubgraph(G) : Flipped(H.edge) = H.edge}

Successors(G, n) == {to \in G.node : <<n, to>> \in G.edge}
Predecessors(G, n) == {from \in G.node : <<from, n>> \in G.edge}
AllSuccessors(G, S) == {to \in G.node : \E from \in S : <<from, to>> \in G.edge}
AllPredecessors(G, S) == {from \in G.node : \E to \in S : <<from, to>> \in G.edge}
OutDegree(G, n) == Cardinality(Successors(G, n))
InDegree(G, n) == Cardinality(Predecessors(G, n))
Roots(G) == G.node \ AllSuccessors(G, G.node)
Leaves(G) == G.node \ AllPredecessors(G, G.node)

\* A path has at least one node, and a simple one repeats none.
Path(G) == {p \in Seq(G.node) : Len(p) > 0 /\ \A at \in 2..Len(p) : <<p[at - 1], p[at]>> \in G.edge}
SimplePath(G) == NATIVE
AreConnectedIn(m, n, G) == NATIVE
\* AreConnectedIn, as a function of pairs of nodes.
ConnectionsIn(G) == NATIVE
IsStronglyConnected(G) == NATIVE
\* The nodes that are one or more edges after n, or before it.
Descendants(G, n) == NATIVE
Ancestors(G, n) == NATIVE
HasCycle(G) == NATIVE
IsDag(G) == IsDirectedGraph(G) /\ ~HasCycle(G)

\* The edges point towards the root.
IsTreeWithRoot(G, root) ==
    /\ IsDirectedGraph(G)
    /\ root \in G.node
    /\ \A n \in G.node : OutDegree(G, n) = IF n = root THEN 0 ELSE 1
    /\ \A n \in G.node : AreConnectedIn(n, root, G)

IsBipartiteWithPartitions(G, U, V) ==
    /\ \A n \in U : n \notin V
    /\ \A n \in G.node : n \in U \/ n \in V
    /\ \A e \in G.edge : e \in U \X V \/ e \in V \X U
====
