---- MODULE AlgorithmInAnotherModule ----
EXTENDS Racers
NoUpdateIsLost == (\A p \in ProcSet : pc[p] = "Done") => total = 2
====
--- module Racers
---- MODULE Racers ----
EXTENDS Naturals
(* --algorithm Racers
  variable total = 0;
  process Racer \in {1, 2}
    variable seen = 0;
  begin
    read: seen := total;
    write: total := seen + 1
  end process
end algorithm *)
\* BEGIN TRANSLATION
\* END TRANSLATION
====
--- config
SPECIFICATION Spec INVARIANT NoUpdateIsLost
--- expect
verdict: violated NoUpdateIsLost
actions: read read write write
last: total = 1
warnings: 0
