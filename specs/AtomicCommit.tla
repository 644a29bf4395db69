---------------------------- MODULE AtomicCommit ----------------------------
(***************************************************************************)
(* A saga writes several keys, each held by its own leaf, so that a reader *)
(* sees all of the writes or none.                                         *)
(*                                                                         *)
(*   1. Prepare.    Each leaf hides the write in a pending bucket, and     *)
(*                  votes.                                                 *)
(*   2. Decide.     One registry row records commit or abort.  This step   *)
(*                  is the moment at which the saga takes effect.          *)
(*   3. Broadcast.  The leaves hear the outcome one at a time, and each    *)
(*                  keeps or discards its bucket.                          *)
(*                                                                         *)
(* Between 2 and 3 the leaves disagree.  Readers do not notice, because a  *)
(* read that meets a bucket asks the registry.  Two things complicate      *)
(* that: the registry retires old rows, and a shard split can deliver a    *)
(* second, stale copy of a prepared write: an orphan.                      *)
(*                                                                         *)
(* Values are left out: a read tells only whether it saw the saga's write. *)
(* No action or property relates two sagas, so this model says nothing of  *)
(* which of two writers of one key wins.                                   *)
(***************************************************************************)
EXTENDS Naturals, FiniteSets

CONSTANTS
    t1, t2,         \* the sagas
    k1, k2, k3,     \* the keys
    RetiresRows     \* whether the registry ever forgets a decision

ASSUME RetiresRows \in BOOLEAN

Txns == {t1, t2}
Keys == {k1, k2, k3}
TxWrites == [t \in Txns |-> IF t = t1 THEN {k1, k2} ELSE {k2, k3}]

VARIABLES
    phase,          \* phase[t]: how far the coordinator of t has come
    vote,           \* vote[t][k]: the leaf's answer to the prepare
    pend,           \* pend[t][k]: whether the leaf holds a bucket of t
    terminal,       \* terminal[t][k]: the outcome that the leaf has applied
    orphaned,       \* orphaned[t][k]: whether the leaf's one orphan has come
    decision,       \* decision[t]: the outcome that the registry recorded
    forgotten,      \* forgotten[t]: whether it has retired that row since
    revision        \* how often the registry has changed

leaves   == <<vote, pend, terminal, orphaned>>
registry == <<decision, forgotten, revision>>
vars     == <<phase, vote, pend, terminal, orphaned, decision, forgotten, revision>>

-----------------------------------------------------------------------------
(* What a reader sees.                                                     *)

\* A retired row looks just like one that was never written.
RegistryView(t) == IF forgotten[t] THEN "inflight" ELSE decision[t]

AlreadyTerminal(t, k) == terminal[t][k] # "none"

\* A bucket answers a read, unless it is an orphan: one that came after the
\* leaf had applied the outcome.
SurfaceViaGate(t, k) == pend[t][k] /\ ~AlreadyTerminal(t, k)

\* Whether a read of k returns what t wrote.
ObservedPrepared(t, k) ==
    IF SurfaceViaGate(t, k)
    THEN RegistryView(t) = "committed"
    ELSE terminal[t][k] = "commit"

-----------------------------------------------------------------------------
(* The protocol.                                                           *)

AtEveryLeaf(value) == [t \in Txns |-> [k \in TxWrites[t] |-> value]]

Init ==
    /\ phase = [t \in Txns |-> "init"]
    /\ vote = AtEveryLeaf("none")
    /\ pend = AtEveryLeaf(FALSE)
    /\ terminal = AtEveryLeaf("none")
    /\ orphaned = AtEveryLeaf(FALSE)
    /\ decision = [t \in Txns |-> "inflight"]
    /\ forgotten = [t \in Txns |-> FALSE]
    /\ revision = 0

\* Every leaf stages the write and votes as it likes.  Nothing can observe
\* the order of the votes, so they are one step.
PrepareTx(t) ==
    /\ phase[t] = "init"
    /\ \E votes \in [TxWrites[t] -> {"ack", "nack"}] :
          vote' = [vote EXCEPT ![t] = votes]
    /\ pend' = [pend EXCEPT ![t] = [k \in TxWrites[t] |-> TRUE]]
    /\ phase' = [phase EXCEPT ![t] = "prepared"]
    /\ UNCHANGED <<terminal, orphaned, registry>>

\* The registry records the outcome before any leaf hears of it.
DecideTx(t) ==
    /\ phase[t] = "prepared"
    /\ IF \A k \in TxWrites[t] : vote[t][k] = "ack"
       THEN /\ decision' = [decision EXCEPT ![t] = "committed"]
            /\ phase' = [phase EXCEPT ![t] = "committing"]
       ELSE /\ decision' = [decision EXCEPT ![t] = "aborted"]
            /\ phase' = [phase EXCEPT ![t] = "aborting"]
    /\ revision' = revision + 1
    /\ UNCHANGED <<leaves, forgotten>>

\* One leaf applies the outcome.  The last one completes the saga.
BroadcastStep(t, k) ==
    LET kind == IF phase[t] = "committing" THEN "commit" ELSE "abort"
        last == \A other \in TxWrites[t] \ {k} : AlreadyTerminal(t, other)
    IN  /\ phase[t] \in {"committing", "aborting"}
        /\ ~AlreadyTerminal(t, k)
        /\ terminal' = [terminal EXCEPT ![t][k] = kind]
        /\ pend' = [pend EXCEPT ![t][k] = FALSE]
        /\ phase' = [phase EXCEPT ![t] = IF last THEN "done" ELSE @]
        /\ UNCHANGED <<vote, orphaned, registry>>

\* The registry retires a row once no bucket is left that could ask for it.
ForgetDecision(t) ==
    /\ RetiresRows
    /\ RegistryView(t) # "inflight"
    /\ \A k \in TxWrites[t] : ~pend[t][k]
    /\ forgotten' = [forgotten EXCEPT ![t] = TRUE]
    /\ revision' = revision + 1
    /\ UNCHANGED <<phase, leaves, decision>>

\* A shard split forwards a prepared write to a leaf that is long past it.
\* Once for each leaf shows the hazard, and keeps the model finite.
ShadowForwardOrphan(t, k) ==
    /\ phase[t] = "done"
    /\ ~orphaned[t][k]
    /\ orphaned' = [orphaned EXCEPT ![t][k] = TRUE]
    /\ pend' = [pend EXCEPT ![t][k] = TRUE]
    /\ UNCHANGED <<phase, vote, terminal, registry>>

\* The leaf recognises the orphan and throws it away.
OrphanDrain(t, k) ==
    /\ pend[t][k]
    /\ AlreadyTerminal(t, k)
    /\ pend' = [pend EXCEPT ![t][k] = FALSE]
    /\ UNCHANGED <<phase, vote, terminal, orphaned, registry>>

\* With nothing left to do the system idles, so that a deadlock means a fault.
Quiescent ==
    /\ \A t \in Txns :
          /\ phase[t] = "done"
          /\ \A k \in TxWrites[t] : orphaned[t][k] /\ ~pend[t][k]
    /\ UNCHANGED vars

SagaStep(t) ==
    \/ PrepareTx(t)
    \/ DecideTx(t)
    \/ \E k \in TxWrites[t] : BroadcastStep(t, k)

Next ==
    \/ \E t \in Txns :
          \/ SagaStep(t)
          \/ ForgetDecision(t)
          \/ \E k \in TxWrites[t] : ShadowForwardOrphan(t, k) \/ OrphanDrain(t, k)
    \/ Quiescent

\* Only the coordinator must keep going.  The properties hold whether or not
\* a row is ever retired, and whether or not an orphan comes or goes.
Fairness == \A t \in Txns : WF_vars(SagaStep(t))

Spec == Init /\ [][Next]_vars /\ Fairness

-----------------------------------------------------------------------------
(* Invariants.                                                             *)

IsPerLeaf(f, values) ==
    /\ DOMAIN f = Txns
    /\ \A t \in Txns : f[t] \in [TxWrites[t] -> values]

TypeOK ==
    /\ TxWrites \in [Txns -> SUBSET Keys]
    /\ phase \in [Txns -> {"init", "prepared", "committing", "aborting", "done"}]
    /\ IsPerLeaf(vote, {"none", "ack", "nack"})
    /\ IsPerLeaf(pend, BOOLEAN)
    /\ IsPerLeaf(terminal, {"none", "commit", "abort"})
    /\ IsPerLeaf(orphaned, BOOLEAN)
    /\ decision \in [Txns -> {"inflight", "committed", "aborted"}]
    /\ forgotten \in [Txns -> BOOLEAN]
    /\ revision \in 0..(2 * Cardinality(Txns))

\* No reader sees one of a saga's writes without the others.
AllOrNothing ==
    \A t \in Txns : \A a, b \in TxWrites[t] :
        ObservedPrepared(t, a) = ObservedPrepared(t, b)

\* The decision alone settles what readers see.
VisibilityMatchesDecision ==
    \A t \in Txns : \A k \in TxWrites[t] :
        ObservedPrepared(t, k) <=> decision[t] = "committed"

\* Nobody reads the write of a saga that is undecided or aborted.
StrictIsolation ==
    \A t \in Txns : \A k \in TxWrites[t] :
        decision[t] # "committed" => ~ObservedPrepared(t, k)

\* The decision follows from the votes.
CommitIntegrity ==
    \A t \in Txns :
        /\ decision[t] = "committed" => \A k \in TxWrites[t] : vote[t][k] = "ack"
        /\ decision[t] = "aborted" => \E k \in TxWrites[t] : vote[t][k] = "nack"

\* A leaf applies only what the registry has already recorded.
LinearizedTerminals ==
    \A t \in Txns : \A k \in TxWrites[t] :
        /\ terminal[t][k] = "commit" => decision[t] = "committed"
        /\ terminal[t][k] = "abort" => decision[t] = "aborted"

\* Two leaves never apply opposite outcomes.
NoMixedTerminals ==
    \A t \in Txns : \A a, b \in TxWrites[t] :
        ~(terminal[t][a] = "commit" /\ terminal[t][b] = "abort")

-----------------------------------------------------------------------------
(* Properties of steps.                                                    *)

\* A decision never changes, and its row outlasts every leaf that needs it.
DecisionDurability ==
    [][\A t \in Txns :
          /\ decision[t] # "inflight" => decision'[t] = decision[t]
          /\ forgotten'[t] /\ ~forgotten[t] =>
                \A k \in TxWrites[t] : AlreadyTerminal(t, k)
      ]_vars

\* A write that has been seen stays seen, orphans and retired rows included.
MonotonicVisibility ==
    [][\A t \in Txns : \A k \in TxWrites[t] :
          ObservedPrepared(t, k) => ObservedPrepared(t, k)'
      ]_vars

RevisionMonotonic == [][revision' >= revision]_vars

-----------------------------------------------------------------------------
(* Progress.                                                               *)

Termination == \A t \in Txns : <>(phase[t] = "done")

\* In the end every leaf serves a committed write from its own data.
EveryCommittedKeyReadable ==
    \A t \in Txns :
        decision[t] = "committed" ~>
            \A k \in TxWrites[t] : ObservedPrepared(t, k) /\ ~SurfaceViaGate(t, k)

=============================================================================
