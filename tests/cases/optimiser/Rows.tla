---- MODULE Rows ----
\* A remembered edit inside a row must fit every row that it is repeated on.
EXTENDS Naturals
VARIABLE g
Procs == 1..3
Init == g = [p \in Procs |-> [q \in Procs \ {p} |-> 0]]
Bump(p, q) == g[p][q] < 2 /\ g' = [g EXCEPT ![p][q] = @ + 1]
Next == \E p \in Procs : \E q \in Procs \ {p} : Bump(p, q)
\* It reads no entry, and leaves one as it was at times. The diagonal is outside the domain.
Blind == \E p, q \in Procs, n \in 0..1 : g' = [g EXCEPT ![p][q] = n]
\* The second update sees the first.
Twice == \E p, q \in Procs : g' = [g EXCEPT ![p][q] = 1 - @, ![p][2] = 1 - @]
ByRow == \E p \in Procs : g' = [g EXCEPT ![p] = [@ EXCEPT ![1 + (p % 3)] = (@ + 1) % 3]]
\* The new row is made from another row, and has that one's domain.
Borrow == g' = [g EXCEPT ![1] = [g[2] EXCEPT ![3] = 1]]
Mixed == Blind \/ Borrow
TypeOK == \A p \in Procs : g[p] \in [Procs \ {p} -> 0..2]
Narrow == \A p \in Procs : g[p] \in [Procs \ {p} -> 0..1]
Listed == \A p \in Procs : g[p] \in {row \in [Procs \ {p} -> 0..2] : \E q \in DOMAIN row : row[q] < 2}
OneEntry == g[3][1] < 2
====
--- config
INIT Init NEXT Next INVARIANT TypeOK CHECK_DEADLOCK FALSE
--- expect
verdict: ok
generated: 2917
distinct: 729
--- config
INIT Init NEXT Blind INVARIANT Narrow
--- expect
verdict: ok
generated: 1153
distinct: 64
--- config
INIT Init NEXT Twice
--- expect
verdict: ok
generated: 577
distinct: 64
--- config
INIT Init NEXT ByRow INVARIANT TypeOK
--- expect
verdict: ok
generated: 82
distinct: 27
--- config
INIT Init NEXT Mixed
--- expect
verdict: ok
generated: 2433
distinct: 128
--- config
INIT Init NEXT Next INVARIANT Narrow
--- expect
verdict: violated Narrow
trace: 3
--- config
INIT Init NEXT Next INVARIANT Listed
--- expect
verdict: violated Listed
trace: 5
--- config
INIT Init NEXT Next INVARIANT OneEntry
--- expect
verdict: violated OneEntry
trace: 3
