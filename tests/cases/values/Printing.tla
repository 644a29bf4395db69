---- MODULE Printing ----
EXTENDS TLC
ASSUME PrintT(<<1, {"a\"b"}, [k |-> TRUE], 0 :> 1>>)
ASSUME Print("sum", 3) = 3
ASSUME ToString({2, 1}) = "{1, 2}"
====
--- expect
verdict: ok
printed: <<1, {"a\"b"}, [k |-> TRUE], (0 :> 1)>>
printed: "sum"  3
