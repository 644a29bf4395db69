---- MODULE RealTime ----
\* Timing conditions on a clock `now`. They quantify over the reals, so a model that is to be
\* checked replaces them.
EXTENDS Reals
VARIABLE now

\* An <<A>>_v step waits until it has been enabled for D, and happens before it has been for E.
RTBound(A, v, D, E) ==
    \EE waited :
        /\ waited = 0
        /\ [][waited' = IF (ENABLED <<A>>_v)' /\ ~<<A>>_v THEN waited + (now' - now) ELSE 0
             ]_<<waited, v, now>>
        /\ [](waited <= E)
        /\ [][A => waited >= D]_v

\* The clock only advances, leaves v alone when it does, and passes every bound.
RTnow(v) ==
    LET Tick == now' \in {later \in Real : later > now} /\ UNCHANGED v
    IN /\ now \in Real
       /\ [][Tick]_now
       /\ \A bound \in Real : WF_now(Tick /\ now' > bound)
====
