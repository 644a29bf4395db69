---- MODULE Clock ----
EXTENDS Naturals
(* --fair algorithm Clock {
  variable hour = 1;
  { while (TRUE) { if (hour = 12) hour := 1 else hour := hour + 1 } }
} *)
====
