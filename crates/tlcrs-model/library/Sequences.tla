---- MODULE Sequences ----
\* Finite sequences: functions on 1..n.
LOCAL INSTANCE Naturals

Seq(S) == NATIVE
Len(s) == NATIVE
s \o t == NATIVE
Append(s, e) == NATIVE
Head(s) == NATIVE
Tail(s) == NATIVE
SubSeq(s, m, n) == NATIVE
SelectSeq(s, Test(_)) == NATIVE
====
