---- MODULE RecursionLimitIsFixed ----
\* Results that are remembered from earlier states must not get a later recursion under the limit.
EXTENDS Integers
VARIABLE n
RECURSIVE Down(_), Choices(_)
Down(k) == IF k = 0 THEN 0 ELSE 1 + Down(k - 1)
Choices(k) == n' = k % 2 \/ Choices(k + 1)
Init == n = 0
Next == n < 120000 /\ n' = n + 60000
Inv == Down(n) = n
Endless == Choices(0)
====
--- config
INIT Init NEXT Next CHECK_DEADLOCK FALSE INVARIANT Inv
--- expect
verdict: error
error: nest more than
trace: 3
--- config
INIT Init NEXT Endless
--- expect
verdict: error
error: nest more than
