---- MODULE Choose ----
EXTENDS Naturals
CONSTANTS Nodes, Second
\* CHOOSE takes the least element; strings and model values rank by first appearance.
ASSUME (CHOOSE n \in {5, 3, 4} : n > 3) = 4
ASSUME (CHOOSE w \in {"zebra", "apple"} : TRUE) = "zebra"
ASSUME (CHOOSE S \in {{1, 2}, {3}} : TRUE) = {3}
ASSUME (CHOOSE n \in Nodes : TRUE) = Second /\ Second # 1
====
--- config
CONSTANTS Nodes = {n2, n1} Second = n2
--- expect
verdict: ok
