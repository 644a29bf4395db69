---- MODULE Kept ----
EXTENDS   Naturals,TLC
  (* --algorithm Count {
       variable n=0;
       { a:   n:=n+1 }
  } *)
\* BEGIN TRANSLATION
VARIABLES n,   pc

Init == (* Global variables *)
        /\ n = 0
        /\ pc = "a"
\* END TRANSLATION
Inv==n<2

THEOREM Safe==  Init=>Inv
  <1>1.   n=0   BY DEF Init
  <1>2.   QED   BY <1>1 DEF Inv  \* done
      \* and a remark
USE   DEF   Inv
LEMMA ASSUME   NEW k PROVE k=k
----
\* fmt: off
Grid == << 1, 0,
           0, 1 >>
\* fmt: on
After==  1
====
---- MODULE Second ----
A==1
====
---- CONFIG Kept ----
INVARIANT   Inv
====
