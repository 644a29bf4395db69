---- MODULE DefinitionsAboveAQuantifier ----
\* Each element of a \A is checked by itself, and must still see the LETs above the quantifier.
EXTENDS Integers
VARIABLES lo, hi
Init == lo = 0 /\ hi = 1
Next == lo < 60 /\ lo' = lo + 1 /\ hi' = hi + 2
Poly(i) == i * i * i + 3 * i * i + 5 * i + 7 * i * i + 2 * i
InDomain == LET ends == {lo + hi, hi - lo} IN \A e \in ends : Poly(e) # Poly(91)
InBody == LET gap == (hi - lo) * (hi + lo) IN \A e \in {lo, hi} : Poly(e) + gap # Poly(41) + 21 * 61
Within(S) == \A e \in S : \A f \in S : Poly(e) + f # Poly(51) + 25
AsArgument == Within({lo} \cup {hi})
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT InDomain
--- expect
verdict: violated InDomain
trace: 31
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT InBody
--- expect
verdict: violated InBody
trace: 21
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT AsArgument
--- expect
verdict: violated AsArgument
trace: 26
