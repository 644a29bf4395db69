------------------------------- MODULE Ferry -------------------------------
(* With n crates it has 2^n * (1 + Trips * 2^n) states, many cycles, and    *)
(* strings that are made during the search. The stored checkpoints are tied *)
(* to this text: do not change it.                                          *)
EXTENDS Integers, Sequences, TLC
CONSTANTS Crates, Trips
VARIABLES aboard, trips, log

vars == <<aboard, trips, log>>

Init == /\ aboard = [c \in Crates |-> FALSE]
        /\ trips = 0
        /\ log = <<>>

Move(c) == /\ aboard' = [aboard EXCEPT ![c] = ~@]
           /\ UNCHANGED <<trips, log>>

Sail == /\ trips < Trips
        /\ trips' = trips + 1
        /\ log' = <<[name |-> "trip " \o ToString(trips),
                     cargo |-> {c \in Crates : aboard[c]},
                     fuel |-> -trips]>>
        /\ UNCHANGED aboard

Next == Sail \/ \E c \in Crates : Move(c)
Spec == Init /\ [][Next]_vars /\ WF_vars(Sail)

Arrives == <>(trips = Trips)
EndsEmpty == <>[](\A c \in Crates : ~aboard[c])
NeverFullAtTheEnd == trips = Trips => \E c \in Crates : ~aboard[c]
AnyCrate == Permutations(Crates)
WithoutLog == <<aboard, trips>>
=============================================================================
