---- MODULE Naturals ----
\* The natural numbers, and arithmetic on all integers.

Nat == NATIVE
a + b == NATIVE
a - b == NATIVE
a * b == NATIVE
a ^ b == NATIVE
a < b == NATIVE
a > b == NATIVE
a <= b == NATIVE
a >= b == NATIVE
a % b == NATIVE
a \div b == NATIVE
a .. b == NATIVE
====
