---- MODULE TLC ----
\* Printing, assertions, registers, and shorthands for explicit functions.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets

Print(out, val) == NATIVE
PrintT(out) == NATIVE
Assert(val, out) == NATIVE
JavaTime == NATIVE
TLCGet(i) == NATIVE
TLCSet(i, v) == NATIVE
d :> e == NATIVE
f @@ g == NATIVE
Permutations(S) == NATIVE
SortSeq(s, Op(_, _)) == NATIVE
RandomElement(S) == NATIVE
Any == NATIVE
ToString(v) == NATIVE
TLCEval(v) == NATIVE
====
