---- MODULE VectorClocks ----
\* Logs whose entries carry vector clocks: functions from nodes to counts, where a missing node counts 0.
EXTENDS Naturals, Sequences, Functions

LOCAL CountOf(clock, node) == IF node \in DOMAIN clock THEN clock[node] ELSE 0

\* Each entry's clock is ahead of every earlier entry's for some node.
IsCausalOrder(log, clock(_)) ==
    \A late \in DOMAIN log : \A early \in 1..(late - 1) :
        LET new == clock(log[late])
            old == clock(log[early])
        IN \E node \in DOMAIN new : new[node] > CountOf(old, node)

\* The log in such an order. `node` gives an entry's own node, and `domain` the nodes of a clock.
CausalOrder(log, clock(_), node(_), domain(_)) == NATIVE
====
