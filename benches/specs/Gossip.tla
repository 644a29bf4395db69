------------------------------- MODULE Gossip -------------------------------
(* A grow-only counter that spreads along links which come and go. Every     *)
(* action reads nearly the whole state, so no cache helps: it exercises the  *)
(* interpreter itself, with recursion and constructors. N and Most scale it. *)
EXTENDS Naturals, FiniteSets
CONSTANTS N, Most
VARIABLES count, links
vars == <<count, links>>

Node == 1..N
Larger(a, b) == IF a > b THEN a ELSE b

RECURSIVE Sum(_, _)
Sum(f, S) == IF S = {} THEN 0 ELSE LET x == CHOOSE y \in S : TRUE IN f[x] + Sum(f, S \ {x})

RECURSIVE Reach(_)
Reach(S) == LET more == S \cup UNION {l \in links : l \cap S # {}}
            IN IF more = S THEN S ELSE Reach(more)

Total == Sum([n \in Node |-> count[n][n]], Node)

Init == count = [n \in Node |-> [m \in Node |-> 0]] /\ links = {}

Increment(n) == /\ Total < Most
                /\ count' = [count EXCEPT ![n][n] = @ + 1]
                /\ UNCHANGED links

Pull(n) == \E m \in Reach({n}) \ {n} :
    /\ count' = [count EXCEPT ![n] = [k \in Node |-> Larger(count[n][k], count[m][k])]]
    /\ UNCHANGED links

Rewire == \E a, b \in Node :
    /\ a < b
    /\ links' = IF {a, b} \in links THEN links \ {{a, b}} ELSE links \cup {{a, b}}
    /\ Cardinality(links') < N - 1
    /\ UNCHANGED count

Next == Rewire \/ \E n \in Node : Increment(n) \/ Pull(n)
Spec == Init /\ [][Next]_vars

NeverAhead == \A n \in Node : Sum(count[n], Node) <= Total
Grows == [][\A n \in Node : Sum(count'[n], Node) >= Sum(count[n], Node)]_count
=============================================================================
