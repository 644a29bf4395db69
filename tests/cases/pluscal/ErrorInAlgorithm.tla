---- MODULE ErrorInAlgorithm ----
EXTENDS Naturals
(* --algorithm ErrorInAlgorithm {
  process (P \in {1}) variable left = 0; { share: left := 1 + 6 \div left }
} *)
====
--- config
SPECIFICATION Spec
--- expect
verdict: error
at: 6 \div left
