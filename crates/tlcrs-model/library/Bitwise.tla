---- MODULE Bitwise ----
\* Operators on the binary digits of natural numbers.

\* TLC's overrides have these names and two spare parameters, and so do users' copies of the module.
LOCAL And(x, y, n, m) == NATIVE
LOCAL Or(x, y, n, m) == NATIVE
LOCAL Xor(x, y, n, m) == NATIVE

x & y == And(x, y, 0, 0)
x | y == Or(x, y, 0, 0)
x ^^ y == Xor(x, y, 0, 0)
\* It flips the digits up to the highest 1.
Not(x) == NATIVE
shiftR(x, places) == NATIVE
====
