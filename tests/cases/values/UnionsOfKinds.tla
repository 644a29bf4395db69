---- MODULE UnionsOfKinds ----
\* A union holds a value if any part does. Otherwise the error of a part stands.
EXTENDS Integers, Sequences
VARIABLE v
Init == v \in {"nil"}
Next == v' = IF v \in {"nil"} \cup Nat THEN 2 ELSE 3
Types == /\ v \in Nat \cup {"nil"} /\ v \in (0..3) \cup {"nil"} /\ v \in {"nil", 2} /\ v \in UNION {{2}, {"nil"}}
         /\ v \in [f : Nat] \cup Seq(Nat) \cup STRING \cup Int /\ <<v>> \in Seq(Nat \cup {"nil"})
         /\ {v} \subseteq {1, 2} \cup {"nil", "none"}
Stranger == v \in Nat \cup {"none"}
Bare == v \in Nat
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Types
--- expect
verdict: ok
distinct: 2
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Stranger
--- expect
verdict: error
error: is an element of Nat
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Bare
--- expect
verdict: error
