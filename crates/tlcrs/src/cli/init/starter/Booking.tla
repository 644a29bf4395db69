------------------------------ MODULE Booking -------------------------------
(* Customers book and cancel seats, in any order. Can a seat be sold twice? *)
EXTENDS Integers, FiniteSets

CONSTANTS
    Customers, \* a set
    Seats      \* how many there are

VARIABLES
    free,  \* the number of seats that are for sale
    status \* status[c] is what customer c is doing

vars == <<free, status>>

\* The first state. `/\` is "and".
Init ==
    /\ free = Seats
    /\ status = [c \in Customers |-> "browsing"]

\* An action is one atomic step: when it may happen, and the next values, which have a prime.
Book(c) ==
    /\ status[c] = "browsing"
    /\ free > 0
    /\ free' = free - 1
    /\ status' = [status EXCEPT ![c] = "booked"]

Cancel(c) ==
    /\ status[c] = "booked"
    /\ free' = free + 1
    /\ status' = [status EXCEPT ![c] = "browsing"]

\* At each step some customer does one of these. `\E` is "some", and `\/` is "or".
Next ==
    \E c \in Customers :
        \/ Book(c)
        \/ Cancel(c)

Spec == Init /\ [][Next]_vars

\* An invariant must hold in every state that can be reached.
NoOverbooking == Cardinality({c \in Customers : status[c] = "booked"}) <= Seats

=============================================================================
