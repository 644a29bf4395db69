---- MODULE NumberHelpers ----
EXTENDS Bitwise, Combinatorics, DyadicRationals
ASSUME (12 & 10) = 8 /\ (12 | 10) = 14 /\ (12 ^^ 10) = 6
ASSUME Not(0) = 0 /\ Not(40) = 23 /\ shiftR(40, 3) = 5 /\ shiftR(40, 99) = 0
ASSUME factorial[0] = 1 /\ factorial[15] = 1307674368000
ASSUME choose(52, 5) = 2598960 /\ choose(3, 4) = 0 /\ choose(1000, 999) = 1000
ASSUME Add(Half(One), Half(One)) = One /\ Add(Zero, Zero) = Zero
ASSUME PrettyPrint(Add(Half(One), Half(Half(One)))) = "3/4" /\ PrettyPrint(Zero) = "0"
ASSUME IsDyadicRational(Half(One)) /\ ~IsDyadicRational([num |-> 1, den |-> 6])
====
--- expect
verdict: ok
