---- MODULE LetBetweenForAlls ----
\* Unrolling the outer \A and inlining the call leave a LET above the inner \A.
EXTENDS Naturals, Sequences
VARIABLES log, limit
Kinds == {"put", "get"}
Init == log = <<>> /\ limit = [k \in Kinds |-> 5]
Write(k) == Len(log) < 5 /\ log' = Append(log, [kind |-> k, at |-> Len(log)]) /\ UNCHANGED limit
Lower(k) == Len(log) = 5 /\ limit' = [limit EXCEPT ![k] = 4] /\ UNCHANGED log
Next == \E k \in Kinds : Write(k) \/ Lower(k)
Below(k, part, slack) == \A i \in DOMAIN part : LET e == part[i] IN e.at < limit[k] + slack
Loose == \A k \in Kinds : LET Fits(e) == e.kind = k  part == SelectSeq(log, Fits) IN Below(k, part, 1)
Tight == \A k \in Kinds : LET Fits(e) == e.kind = k  part == SelectSeq(log, Fits) IN Below(k, part, 0)
====
--- config
INIT Init NEXT Next INVARIANT Loose
--- expect
verdict: ok
distinct: 159
--- config
INIT Init NEXT Next INVARIANT Tight
--- expect
verdict: violated Tight
trace: 7
