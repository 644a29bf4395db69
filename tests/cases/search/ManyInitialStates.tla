---- MODULE ManyInitialStates ----
\* Workers that share the initial states find those of one worker, and stop at the same one.
EXTENDS Integers
VARIABLES x, y
Wide == x \in 1..700 /\ y \in {x % 5, x % 7}
Deep == \E a \in 1..3, b \in 1..90 : \/ x = (a * b) % 100 /\ y \in 0..2
                                     \/ b % 2 = 0 /\ x = b /\ y = 3
Sparse == x \in 1..300 /\ y \in 1..40 /\ (x * y) % 997 = 1
Failing == x \in 1..700 /\ y = 1000 \div (x - 555)
Next == UNCHANGED <<x, y>>
Even == x % 2 = 0
Small == x < 400 \/ y # 6
====
--- config
NEXT Next INIT Wide
--- expect
verdict: ok
generated: 2600
distinct: 1300
--- config
NEXT Next INIT Deep
--- expect
verdict: ok
generated: 1284
distinct: 339
--- config
NEXT Next INIT Sparse
--- expect
verdict: ok
generated: 26
distinct: 13
--- config
NEXT Next INIT Wide CONSTRAINT Even
--- expect
verdict: ok
generated: 1950
distinct: 650
--- config
NEXT Next INIT Wide INVARIANT Small
--- expect
verdict: violated Small
trace: 1
last: x = 405
last: y = 6
--- config
NEXT Next INIT Failing
--- expect
verdict: error
at: 1000 \div (x - 555)
