---- MODULE Folds ----
\* op(f(a), op(f(b), ... base)), where choose picks a from S, then b from the rest, and so on.
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) == NATIVE
====
