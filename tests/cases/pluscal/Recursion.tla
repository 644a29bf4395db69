---- MODULE Recursion ----
EXTENDS Naturals, Sequences, TLC
(* --fair algorithm Recursion {
  variables sum = 0;
  macro Add(n) { sum := sum + n }
  procedure Down(from = 0) {
    if (from = 0) return else { Add(from); call Down(from - 1); return }
  }
  { call Down(4); assert sum = 10 }
} *)
\* A tail call keeps its frame.
Shallow == Len(stack) <= 1
====
--- config
SPECIFICATION Spec INVARIANT Shallow PROPERTY Termination
--- expect
verdict: ok
distinct: 8
