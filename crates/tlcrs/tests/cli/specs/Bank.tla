---- MODULE Bank ----
EXTENDS Naturals, Sequences, TLC
CONSTANT Limit
(* --algorithm Bank
variables held = [a \in {"x", "y"} |-> 0], moved = 0;
define
  Free(account) == held[account] = 0
end define;
macro Take(account) begin
  await Free(account);
  held[account] := self;
end macro;
procedure Move(from, to)
  variable tries = 0;
begin
  first:  Take(from);
  second: await moved < 9;
          Take(to);
          tries := tries + 1;
  pay:    moved := moved + 1;
          assert moved <= Limit;
          held := [a \in DOMAIN held |-> 0];
          return;
end procedure;
process Teller \in 1..2
  variable mine = IF self = 1 THEN <<"x", "y">> ELSE <<"y", "x">>;
begin
  start: call Move(mine[1], mine[2]);
  end1:  mine := <<>>;
end process;
process Auditor = 3
begin
  start: with a \in {b \in DOMAIN held : held[b] > 2} do
           held[a] := 0;
         end with;
end process;
process Greeter = 4
begin
  greet: skip;
end process;
end algorithm *)
====
