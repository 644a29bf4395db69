---- MODULE TypedElements ----
\* Plain model values sort between First and Last, and can be compared with both. Those two cannot.
CONSTANTS First, Plain, Last
VARIABLES set, seen
Init == seen = 0 /\ (set = Plain \/ set = {First})
Ask == seen' = (IF Last \in set THEN 1 ELSE 2) /\ UNCHANGED set
Add == set' = set \cup {Last} /\ UNCHANGED seen
====
--- config
CONSTANTS First = a_1 Plain = {m1, m2, m3, m4} Last = z_1
INIT Init NEXT Ask
--- expect
verdict: error
error: compare
--- config
CONSTANTS First = a_1 Plain = {m1, m2, m3, m4} Last = z_1
INIT Init NEXT Add
--- expect
verdict: error
error: compare
--- config
CONSTANTS First = a_1 Plain = {m1, m2, m3, m4} Last = 7
INIT Init NEXT Ask
--- expect
verdict: error
error: compare
