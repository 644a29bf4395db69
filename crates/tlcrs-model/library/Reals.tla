---- MODULE Reals ----
\* A spec may mention the reals, but no value is a fraction.
EXTENDS Integers

Real == NATIVE
a / b == NATIVE
Infinity == NATIVE
====
