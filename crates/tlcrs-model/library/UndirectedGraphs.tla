---- MODULE UndirectedGraphs ----
\* An undirected graph is a record: node is a set, and each element of edge is a set of one or two nodes.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets

LOCAL HasEdgesOfSize(G, sizes) ==
    /\ DOMAIN G = {"node", "edge"}
    /\ \A e \in G.edge : e \subseteq G.node /\ Cardinality(e) \in sizes

IsUndirectedGraph(G) == HasEdgesOfSize(G, {1, 2})
IsLoopFreeUndirectedGraph(G) == HasEdgesOfSize(G, {2})
\* Every graph whose nodes are exactly S.
UndirectedGraphs(S) == [node : {S}, edge : SUBSET {{a, b} : a, b \in S}]
UndirectedSubgraph(G) ==
    UNION {[node : {part}, edge : SUBSET (G.edge \cap {{a, b} : a, b \in part})] : part \in SUBSET G.node}

\* A path has at least one node, and a simple one repeats none.
Path(G) == {p \in Seq(G.node) : Len(p) > 0 /\ \A at \in 2..Len(p) : {p[at - 1], p[at]} \in G.edge}
SimplePath(G) == NATIVE
AreConnectedIn(m, n, G) == NATIVE
ConnectedComponents(G) == NATIVE
IsStronglyConnected(G) == Cardinality(ConnectedComponents(G)) = 1
====
