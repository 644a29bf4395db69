---- MODULE Integers ----
\* Adds the negative numbers.
EXTENDS Naturals

Int == NATIVE
-. a == NATIVE
====
