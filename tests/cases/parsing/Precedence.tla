---- MODULE Precedence ----
EXTENDS Integers
ASSUME 2 + 3 * 4 ^ 2 = 50
ASSUME 10 - 3 - 2 = 5
ASSUME -7 \div 2 = -3
ASSUME 1..2 + 1 = {1, 2, 3}
ASSUME ~ 1 = 2
ASSUME (IF TRUE THEN 1 ELSE 2 + 5) = 1
====
--- expect
verdict: ok
