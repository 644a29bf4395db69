---- MODULE EnabledBeforeSubstitution ----
VARIABLE z
\* Two variables can differ in the next state, even though both stand for z.
Both == INSTANCE Pair WITH x <- z, y <- z
Init == z = 0
Next == UNCHANGED z
Inside == Both!CanSplit
Outside == ENABLED Both!Split
====
--- module Pair
---- MODULE Pair ----
VARIABLES x, y
Split == x' = 0 /\ y' = 1
CanSplit == ENABLED Split
====
--- config
INIT Init NEXT Next INVARIANT Inside
--- expect
verdict: ok
--- config
INIT Init NEXT Next INVARIANT Outside
--- expect
verdict: violated Outside
