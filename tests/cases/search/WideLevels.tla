---- MODULE WideLevels ----
EXTENDS Naturals
VARIABLE bits
\* Wide enough that several workers share each level.
Init == bits = {}
Next == \E i \in 1..13 : bits' = bits \cup {i}
NotUpperHalf == bits # 7..13
====
--- config
INIT Init NEXT Next
--- expect
verdict: ok
generated: 106497
distinct: 8192
depth: 14
--- config
INIT Init NEXT Next INVARIANT NotUpperHalf
--- expect
verdict: violated NotUpperHalf
trace: 8
