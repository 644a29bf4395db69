---------------------------- MODULE RingElection ----------------------------
(* Leader election on a ring of FIFO channels, where a node may start late   *)
(* or retransmit once. It exercises sequences. N scales it.                  *)
EXTENDS Naturals, Sequences, FiniteSets
CONSTANT N
VARIABLES channel, role, best, sends
vars == <<channel, role, best, sends>>

Node == 1..N
After(n) == (n % N) + 1
Send(from, id) == [channel EXCEPT ![After(from)] = Append(@, id)]

Init == /\ channel = [n \in Node |-> <<>>]
        /\ role = [n \in Node |-> "idle"]
        /\ best = [n \in Node |-> n]
        /\ sends = [n \in Node |-> 0]

Campaign(n) == /\ role[n] \in {"idle", "candidate"}
               /\ sends[n] < 2
               /\ channel' = Send(n, n)
               /\ role' = [role EXCEPT ![n] = "candidate"]
               /\ sends' = [sends EXCEPT ![n] = @ + 1]
               /\ UNCHANGED best

Receive(n) ==
    /\ channel[n] # <<>>
    /\ LET id == Head(channel[n])
           rest == [channel EXCEPT ![n] = Tail(@)]
       IN CASE id = n -> /\ role' = [role EXCEPT ![n] = "leader"]
                         /\ channel' = rest
                         /\ UNCHANGED best
            [] id # n /\ id >= best[n] -> /\ channel' = [rest EXCEPT ![After(n)] = Append(@, id)]
                                          /\ best' = [best EXCEPT ![n] = id]
                                          /\ role' = [role EXCEPT ![n] = "follower"]
            [] OTHER -> channel' = rest /\ UNCHANGED <<role, best>>
    /\ UNCHANGED sends

Quiet == (\A n \in Node : channel[n] = <<>>) /\ UNCHANGED vars

Next == Quiet \/ \E n \in Node : Campaign(n) \/ Receive(n)
Spec == Init /\ [][Next]_vars

TypeOK == /\ channel \in [Node -> Seq(Node)]
          /\ role \in [Node -> {"idle", "candidate", "follower", "leader"}]
OneLeader == Cardinality({n \in Node : role[n] = "leader"}) <= 1
HighestWins == \A n \in Node : role[n] = "leader" => \A m \in Node : best[m] = N
=============================================================================
