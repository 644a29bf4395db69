----------------------------- MODULE TicketLock -----------------------------
(* Each worker draws a ticket, and enters when its number is called.        *)
(* The file has no translation: tlcrs makes one as it loads the module.     *)
EXTENDS Naturals

CONSTANT N

(* --algorithm TicketLock {
  variables next = 0, serving = 0;

  fair process (Worker \in 1..N)
    variable ticket = 0;
  {
    idle:- while (TRUE) {
      draw:  ticket := next;
             next := (next + 1) % N;
      wait:  await serving = ticket;
      work:  skip;
      leave: serving := (serving + 1) % N;
    }
  }
} *)

MutualExclusion == \A a, b \in 1..N : pc[a] = "work" /\ pc[b] = "work" => a = b

NoStarvation == \A w \in 1..N : pc[w] = "draw" ~> pc[w] = "work"
=============================================================================
