---- MODULE CommentsAndUnicode ----
EXTENDS Naturals
(* An (* inner *) comment, with a "quote, an accent (é) and ==== in it. *)
Even ≜ {n ∈ 0..6 : n % 2 = 0} \* (* opens nothing
ASSUME ∀ n ∈ Even : ∃ m ∈ 0..3 : m + m = n ∧ ¬(n ≠ n)
ASSUME ⟨1, "(* text *)"⟩[2] # ""
ASSUME [a ↦ 1].a ≤ 1
====
Nothing down here is read: ASSUME FALSE
--- expect
verdict: ok
