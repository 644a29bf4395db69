---- MODULE Gathered ----
\* A collection that is put together at the end of a long recursion or fold is the one that each step would have grown.
EXTENDS Integers, Sequences, SequencesExt, TLC
VARIABLE n
Init == n \in {3, 450}
Next == UNCHANGED n
Upward == [i \in 1..n |-> i]
Downward == [i \in 1..n |-> n + 1 - i]

RECURSIVE Appended(_), Prepended(_), Both(_), United(_), Merged(_), Carried(_, _), Measured(_), Mixed(_), Failing(_)
Appended(k) == IF k = 0 THEN <<>> ELSE Append(Appended(k - 1), k)
Prepended(k) == IF k = 0 THEN <<>> ELSE <<k>> \o Prepended(k - 1)
Both(k) == IF k = 0 THEN <<>> ELSE <<k>> \o Both(k - 1) \o <<k>>
United(k) == IF k = 0 THEN {} ELSE United(k - 1) \cup {k % 100}
\* The left operand wins where both have a key.
Merged(k) == IF k = 0 THEN <<>> ELSE ((k % 3) :> k) @@ Merged(k - 1)
Carried(k, done) == IF k > n THEN done ELSE Carried(k + 1, Append(done, k))
\* These look at what has been grown so far.
Measured(k) == IF k = 0 THEN <<>> ELSE LET rest == Measured(k - 1) IN Append(rest, Len(rest) + 1)
Mixed(k) == IF k = 0 THEN <<>> ELSE IF k % 2 = 0 THEN Append(Mixed(k - 1), k) ELSE Mixed(k - 1) @@ (k :> k)
Failing(k) == IF k = 0 THEN <<>> ELSE Append(Failing(k - 1), 1 \div (k - 7))

Recursions ==
    /\ Appended(n) = Upward /\ Prepended(n) = Downward /\ Both(n) = Downward \o Upward
    /\ United(n) = {k % 100 : k \in 1..n}
    /\ Merged(n) = (0 :> n) @@ (1 :> n - 2) @@ (2 :> n - 1)
    /\ Carried(1, <<>>) = Upward /\ Measured(n) = Upward /\ Mixed(n) = Upward
Folds ==
    /\ FoldLeft(LAMBDA done, k : Append(done, k), <<>>, Upward) = Upward
    /\ FoldLeft(LAMBDA done, k : <<k>> \o done, <<>>, Upward) = Downward
    /\ FoldRight(LAMBDA k, done : Append(done, k), Upward, <<>>) = Downward
    /\ FoldLeft(LAMBDA done, k : IF k % 2 = 0 THEN done \cup {k} ELSE done, {0}, Upward) = {2 * k : k \in 0..n \div 2}
    /\ FoldLeft(LAMBDA done, k : done @@ ((k % 3) :> k), <<>>, Upward) = (0 :> 3) @@ (1 :> 1) @@ (2 :> 2)
    /\ FoldLeft(LAMBDA done, k : Append(done, Len(done) + 1), <<>>, Upward) = Upward
    /\ FoldLeft(LAMBDA done, k : IF k = n - 1 THEN <<>> ELSE Append(done, k), <<>>, Upward) = <<n>>
\* A set that a union leaves symbolic is not listed.
RECURSIVE Vast(_)
Vast(k) == IF k = 0 THEN {} ELSE Vast(k - 1) \cup (IF k = 2 THEN SUBSET (1..n) ELSE IF k = 1 THEN SUBSET (1..12) ELSE {})
Symbolic == {1, 2} \in Vast(n)
Incomparable == {ToString(i) : i \in 1..13} \notin
    FoldLeft(LAMBDA done, k : done \cup (IF k = 400 THEN SUBSET (1..n \div 37) ELSE {}), {}, Upward)
Fails == Len(Failing(n)) = n

\* An effect in a step happens once.
Counting(done, k) == IF TLCSet(1, TLCGet(1) + 1) THEN Append(done, Len(done) + 1) ELSE done
Effects == TLCSet(1, 0) /\ FoldLeft(Counting, <<>>, Upward) = Upward /\ TLCGet(1) = n
====
--- config
INIT Init NEXT Next INVARIANTS Recursions Folds Effects Symbolic
--- expect
verdict: ok
generated: 4
distinct: 2
--- config
INIT Init NEXT Next INVARIANT Fails
--- expect
verdict: error
at: 1 \div (k - 7)
--- config
INIT Init NEXT Next INVARIANT Incomparable
--- expect
verdict: error
error: compare
