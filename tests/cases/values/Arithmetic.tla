---- MODULE Arithmetic ----
EXTENDS Integers
ASSUME (-7) \div 2 = -4 /\ (-7) % 2 = 1 /\ 2 ^ 10 = 1024
ASSUME 3..1 = {} /\ -1 \in Int /\ -1 \notin Nat
ASSUME \b101 = 5 /\ \hFF = 255
====
--- expect
verdict: ok
