---- MODULE LogsAndSamples ----
EXTENDS VectorClocks, Statistics, GraphViz, Quorum, FiniteSets

Sent == [at |-> "p", vc |-> [p |-> 1]]
Idle == [at |-> "q", vc |-> [q |-> 1]]
Got == [at |-> "q", vc |-> [p |-> 1, q |-> 2]]
Answered == [at |-> "p", vc |-> [p |-> 2, q |-> 2]]
Clock(entry) == entry.vc
Sorted == CausalOrder(<<Answered, Got, Idle, Sent>>, Clock, LAMBDA entry : entry.at, LAMBDA vc : DOMAIN vc)
ASSUME Sorted = <<Idle, Sent, Got, Answered>> /\ IsCausalOrder(Sorted, Clock)
ASSUME ~IsCausalOrder(<<Got, Sent>>, Clock) /\ ~IsCausalOrder(<<Sent, Sent>>, Clock)

\* The statistics are 4, 6 and 8, with 1, 2 and 3 degrees of freedom: p is 0.0455, 0.0498 and 0.0460.
ASSUME ChiSquare(<<1, 1>>, <<60, 40>>, "0.045") /\ ~ChiSquare(<<1, 1>>, <<60, 40>>, "0.046")
ASSUME ChiSquare(<<3, 3, 3>>, <<6, 3, 0>>, "0.049") /\ ~ChiSquare(<<3, 3, 3>>, <<6, 3, 0>>, "0.05")
ASSUME ChiSquare(<<1, 1, 1, 1>>, <<8, 4, 4, 0>>, "0.046") /\ ~ChiSquare(<<1, 1, 1, 1>>, <<8, 4, 4, 0>>, "0.047")
ASSUME ChiSquare(<<1, 2, 3>>, <<2, 4, 6>>, "0.5")

ASSUME DotDiGraph([node |-> {5, 7}, edge |-> {<<7, 5>>}], LAMBDA n : n, LAMBDA e : e)
         = "digraph MyGraph {0[label=5];1[label=7];1->0[label=\"<<7, 5>>\"];}"

ASSUME QuorumSystem({1, 2}) = {{{1, 2}}, {{1}, {1, 2}}, {{2}, {1, 2}}}
ASSUME QuorumSystem({}) = {} /\ Cardinality(QuorumSystem(1..3)) = 11
====
--- expect
verdict: ok
