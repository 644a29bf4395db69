----------------------------- MODULE RetryLedger -----------------------------
(***************************************************************************)
(* Clients ask a service for deposits over a network that loses messages.  *)
(* A client that hears nothing cannot tell a lost request from a lost      *)
(* reply, so it asks again, and the service must recognise the repeat.     *)
(*                                                                         *)
(* The service does so by recording a receipt under the request's id.  It  *)
(* matters when.  If the deposit and its receipt are two writes, a crash   *)
(* between them leaves a deposit that nobody remembers, and the retry      *)
(* makes it a second time.                                                 *)
(***************************************************************************)
EXTENDS Naturals, Sequences, FiniteSets

CONSTANTS
    Requests,       \* the ids of the deposits that clients want
    Idle,           \* not an id
    MaxCrashes,     \* how often the service may crash
    OneTransaction  \* whether a deposit and its receipt are written together

ASSUME /\ Idle \notin Requests
       /\ MaxCrashes \in Nat
       /\ OneTransaction \in BOOLEAN

VARIABLES
    ledger,         \* durable: the id behind each deposit made, in order
    recorded,       \* durable: recorded[r] is the receipt of r
    serving,        \* volatile: the request that the service is in the middle of
    crashes,        \* how often it has crashed
    requests,       \* the ids on their way to the service
    replies,        \* the receipts on their way back
    received        \* received[r]: the receipt that the client of r holds

disk    == <<ledger, recorded>>
network == <<requests, replies>>
vars    == <<ledger, recorded, serving, crashes, requests, replies, received>>

\* A receipt is the number of the deposit's line in the ledger.
NoReceipt == 0
Reply(r, line) == [id |-> r, receipt |-> line]

Init ==
    /\ ledger = <<>>
    /\ recorded = [r \in Requests |-> NoReceipt]
    /\ serving = Idle
    /\ crashes = 0
    /\ requests = {}
    /\ replies = {}
    /\ received = [r \in Requests |-> NoReceipt]

-----------------------------------------------------------------------------
(* The clients and the network.                                            *)

\* A first try and a retry after a timeout are the same step.
Send(r) ==
    /\ received[r] = NoReceipt
    /\ requests' = requests \cup {r}
    /\ UNCHANGED <<disk, serving, crashes, replies, received>>

Receive(r) ==
    \E reply \in replies :
        /\ reply.id = r
        /\ received' = [received EXCEPT ![r] = reply.receipt]
        /\ replies' = replies \ {reply}
        /\ UNCHANGED <<disk, serving, crashes, requests>>

LoseRequest ==
    /\ \E r \in requests : requests' = requests \ {r}
    /\ UNCHANGED <<disk, serving, crashes, replies, received>>

LoseReply ==
    /\ \E reply \in replies : replies' = replies \ {reply}
    /\ UNCHANGED <<disk, serving, crashes, requests, received>>

-----------------------------------------------------------------------------
(* The service, which takes one request at a time.                         *)

Take(r) ==
    /\ serving = Idle
    /\ r \in requests
    /\ requests' = requests \ {r}

\* A request with no receipt is taken to be new.
Deposit(r) ==
    /\ Take(r)
    /\ recorded[r] = NoReceipt
    /\ ledger' = Append(ledger, r)
    /\ recorded' = IF OneTransaction
                   THEN [recorded EXCEPT ![r] = Len(ledger) + 1]
                   ELSE recorded
    /\ serving' = r
    /\ UNCHANGED <<crashes, replies, received>>

\* The service writes the receipt, unless Deposit has, and sends it.
Acknowledge ==
    /\ serving # Idle
    /\ recorded' = [recorded EXCEPT ![serving] = Len(ledger)]
    /\ replies' = replies \cup {Reply(serving, Len(ledger))}
    /\ serving' = Idle
    /\ UNCHANGED <<ledger, crashes, requests, received>>

\* A repeat is only looked up.
Replay(r) ==
    /\ Take(r)
    /\ recorded[r] # NoReceipt
    /\ replies' = replies \cup {Reply(r, recorded[r])}
    /\ UNCHANGED <<disk, serving, crashes, received>>

\* The service restarts with its disk and nothing else.
Crash ==
    /\ serving # Idle
    /\ crashes < MaxCrashes
    /\ crashes' = crashes + 1
    /\ serving' = Idle
    /\ UNCHANGED <<disk, network, received>>

-----------------------------------------------------------------------------

\* With every client served the system idles, so that a deadlock means a fault.
AllServed ==
    /\ \A r \in Requests : received[r] # NoReceipt
    /\ UNCHANGED vars

Next ==
    \/ \E r \in Requests : Send(r) \/ Deposit(r) \/ Replay(r) \/ Receive(r)
    \/ Acknowledge
    \/ Crash
    \/ LoseRequest
    \/ LoseReply
    \/ AllServed

\* What progress rests on.  Clients keep asking and the service finishes what
\* it starts.  The network may lose any message, but not every copy of one:
\* each loss disables the delivery for a while, so that takes strong fairness.
Fairness ==
    /\ WF_vars(Acknowledge)
    /\ \A r \in Requests :
          /\ WF_vars(Send(r))
          /\ SF_vars(Deposit(r) \/ Replay(r))
          /\ SF_vars(Receive(r))

Spec == Init /\ [][Next]_vars /\ Fairness

-----------------------------------------------------------------------------
(* Properties.                                                             *)

Lines == 1..(Cardinality(Requests) + MaxCrashes)

TypeOK ==
    /\ ledger \in Seq(Requests)
    /\ recorded \in [Requests -> Lines \cup {NoReceipt}]
    /\ serving \in Requests \cup {Idle}
    /\ crashes \in 0..MaxCrashes
    /\ requests \subseteq Requests
    /\ replies \subseteq [id : Requests, receipt : Lines]
    /\ received \in [Requests -> Lines \cup {NoReceipt}]

\* However often a client asks, its deposit is made no more than once.
AtMostOnce ==
    \A r \in Requests : Cardinality({line \in DOMAIN ledger : ledger[line] = r}) <= 1

\* A client's receipt points at that client's deposit.
ReceiptsAreTrue ==
    \A r \in Requests :
        received[r] # NoReceipt =>
            received[r] \in DOMAIN ledger /\ ledger[received[r]] = r

\* A second reply never contradicts the first.
StableReceipt ==
    [][\A r \in Requests : received[r] # NoReceipt => received'[r] = received[r]]_vars

\* Every request that is sent gets its receipt in the end.
EventuallyServed == \A r \in Requests : r \in requests ~> received[r] # NoReceipt

=============================================================================
