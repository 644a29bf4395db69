---- MODULE Pool ----
EXTENDS Naturals, Sequences, TLC
(* --algorithm Pool {
  variables free = {1, 2}, log = <<>>;
  define { Empty == free = {} }
  macro Note(entry) { assert Len(log) < 9; log := Append(log, entry) }
  procedure Take(who) variable slot = 0; {
    take:+ with (s \in free) { slot := s || free := free \ {s} };
    give: free := free \cup {slot}; call Report(who + slot); return
  }
  procedure Report(what = 0) { report: Note(what + 1); return }
  fair process (Client \in 1..2) variables slot \in {0, 1}, seen = [a |-> 0, b |-> 0]; {
    take:- either { call Take(self) } or { seen.a := slot || seen.b := 1; goto take };
    check: if (slot > 0 /\ \/ Empty
                           \/ slot = 1) { rest: print slot }
  }
  fair+ process (Janitor = 0) { sweep: while (log # <<>>) { log := Tail(log) } }
} *)
====
