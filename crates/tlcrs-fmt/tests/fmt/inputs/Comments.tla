---- MODULE Comments ----
  (*****************)
  (* A boxed text. *)
  (*****************)
CONSTANTS a, b,   \* the first two
          longer  \* the third, and
                  \* more about it
VARIABLES
  \* @type: Int;
  x
  , \* @type: Str;
  y

Init == \* at the start
  /\ x = 0     \* nothing yet
  \* about y
  /\ y = "(* no comment *)"  (* closed *)
  /\ \/ \* the first case
        x = 1
     \/ x = (* inline *) 2
     \* \/ x = 3
  /\ x = 4
  (* What the definition
     above is for. *)

VARIABLES first, \* one
  second,
  and_the_third \* three
Union == {1} \cup \* after the operator
         {2}
         \cup \* before the operand
         {3}
Record == [ a |-> 1 \* one
          , b |-> 2 \* two
          ]
List == << 1,
           2
           \* , 3
        >>
Let == LET \* about p
           p == 1
           \* about nothing
       IN \* the result
          p
Wide == [first |-> 1, second |-> 2, third |-> 3]
   \* stays under it
Wider ==
  [first |-> 1, second |-> 2, third |-> {3, 4, 5}] \* and a comment that is too long for the line
(* nested (* comment *) *) Last == 1
====
