---- MODULE GraphViz ----
\* The DOT text of a directed graph, as in the module Graphs, with a label on each node and edge.
DotDiGraph(G, nodeLabel(_), edgeLabel(_)) == NATIVE
====
