------------------------------- MODULE Leases -------------------------------
(* Caches take read and write leases on keys from one directory. It          *)
(* exercises SYMMETRY and nested records. Cache and Key scale it.            *)
EXTENDS TLC
CONSTANTS Cache, Key, Data
VARIABLES line, memory, latest
vars == <<line, memory, latest>>

Absent == [lease |-> "none", wants |-> "none", data |-> {}]
Holders(k, leases) == {c \in Cache : line[c][k].lease \in leases}

Init == /\ line = [c \in Cache |-> [k \in Key |-> Absent]]
        /\ memory \in [Key -> Data]
        /\ latest = memory

Request(c, k) == /\ line[c][k].wants = "none"
                 /\ \E lease \in {"read", "write"} \ {line[c][k].lease} :
                        line' = [line EXCEPT ![c][k].wants = lease]
                 /\ UNCHANGED <<memory, latest>>

Grant(c, k) ==
    LET wants == line[c][k].wants
        rivals == Holders(k, IF wants = "read" THEN {"write"} ELSE {"read", "write"})
    IN /\ wants # "none"
       /\ line[c][k].lease # "write"
       /\ rivals \subseteq {c}
       /\ line' = [line EXCEPT ![c][k] = [lease |-> wants, wants |-> "none", data |-> {memory[k]}]]
       /\ UNCHANGED <<memory, latest>>

Write(c, k) == /\ line[c][k].lease = "write"
               /\ \E d \in Data : /\ line' = [line EXCEPT ![c][k].data = {d}]
                                  /\ latest' = [latest EXCEPT ![k] = d]
               /\ UNCHANGED memory

Release(c, k) == /\ line[c][k].lease # "none"
                 /\ \E d \in line[c][k].data : memory' = [memory EXCEPT ![k] = d]
                 /\ line' = [line EXCEPT ![c][k] = [Absent EXCEPT !.wants = line[c][k].wants]]
                 /\ UNCHANGED latest

Next == \E c \in Cache, k \in Key : Request(c, k) \/ Grant(c, k) \/ Write(c, k) \/ Release(c, k)
Spec == Init /\ [][Next]_vars

Alike == Permutations(Cache) \cup Permutations(Key)
Fresh == \A c \in Cache, k \in Key : line[c][k].data \subseteq {latest[k]}
SoleWriter == \A k \in Key : \A c \in Holders(k, {"write"}) : Holders(k, {"read", "write"}) = {c}
=============================================================================
