---- MODULE CollidingHashes ----
\* These two functions have the same 64-bit hash.
EXTENDS Integers, FiniteSets, TLC
VARIABLE k
A == k :> k
B == (300470436 + k) :> (393179788 + k)
Init == k = 0
Next == UNCHANGED k
Apart == /\ A # B /\ A \notin {B} /\ Cardinality({A, B}) = 2 /\ {A} \cap {B} = {} /\ {A, B} \ {A} = {B}
         /\ <<A>> # <<B>> /\ ~({A} \subseteq {B}) /\ [f \in {A, B} |-> DOMAIN f][B] = {300470436}
         /\ [<<A>> EXCEPT ![1] = B][1] = B
ASSUME Cardinality({0 :> 0, 300470436 :> 393179788}) = 2
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Apart
--- expect
verdict: ok
