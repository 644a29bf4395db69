---- MODULE Latch ----
EXTENDS Naturals
(* --algorithm Latch
variables locked = FALSE, inside = 0;
define
  Alone == inside <= 1
  Free == ~locked
end define;
macro Release() begin
  locked := FALSE;
end macro;
fair+ process P \in {1, 2}
  variable turns = 0;
begin
  take:  await /\ Free
               /\ turns < 1;
         locked := TRUE;
  enter: inside := inside + 1;
  leave:+ inside := inside - 1;
         either turns := turns + 1;
         or     skip;
         end either;
         Release();
end process;
end algorithm *)
Served == <>(\A p \in {1, 2} : pc[p] = "Done")
Bounded == inside \in 0..2
====
