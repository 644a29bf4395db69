---- MODULE PublishedCopy ----
EXTENDS Naturals, Sequences
\* The text of Append is a published one, but it calls an operator that this copy has changed.
ASSUME Append(<<1>>, 2) = "joined"
\* Head's is published too. Only the built-in operator refuses a function that is no sequence.
ASSUME Head([n \in 0..1 |-> TRUE])
====
--- module Sequences
---- MODULE Sequences ----
s \o t == "joined"
Append(s, e) == s ∘ ⟨e⟩
Head(s) ==   \* Layout and comments do not count.
    s [ 1 ]
====
--- expect
verdict: error
error: needs a sequence
warning: your definition of `Append` is used
warnings: 2
