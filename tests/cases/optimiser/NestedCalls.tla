---- MODULE NestedCalls ----
\* An action's key holds what a recursive operator reads: by its arguments, by the LET around it, or itself.
EXTENDS Naturals
VARIABLES f, g, out
RECURSIVE Scaled(_)
Scaled(n) == IF n = 0 THEN g[2] ELSE 2 + Scaled(n - 1)
Init == f = <<0, 0>> /\ g = <<0, 0>> /\ out = 0
Nested == LET base == f[2]
              up[n \in Nat] == IF n = 0 THEN base + g[1] ELSE up[n - 1] + 1
          IN out' = up[f[1]] /\ UNCHANGED <<f, g>>
Next == \/ \E i \in 1..2 : \/ f' = [f EXCEPT ![i] = (@ + 1) % 3] /\ out' = 0 /\ UNCHANGED g
                           \/ g' = [g EXCEPT ![i] = (@ + 1) % 3] /\ out' = 0 /\ UNCHANGED f
        \/ Nested
        \/ out' = 10 + Scaled(f[1]) /\ UNCHANGED <<f, g>>
Right == out \in {0, f[1] + f[2] + g[1], 10 + 2 * f[1] + g[2]}
====
--- config
INIT Init NEXT Next INVARIANT Right
--- expect
verdict: ok
distinct: 240
