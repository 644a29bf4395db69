---- MODULE Post ----
EXTENDS Naturals, Sequences, FiniteSets
CONSTANTS ann, bob
VARIABLES bag, box, open, pc
vars == <<bag, box, open, pc>>
People == {ann, bob}

Init == /\ bag = {}
        /\ box = [p \in People |-> [mail |-> <<>>, full |-> FALSE]]
        /\ open = TRUE
        /\ pc = [p \in People |-> "writing"]

Send(p) == /\ pc[p] = "writing"
           /\ pc' = [pc EXCEPT ![p] = "done"]
           /\ bag' = bag \cup {[to |-> q, from |-> p] : q \in People \ {p}}
           /\ UNCHANGED <<box, open>>

Deliver(letter) ==
    LET to == letter.to
    IN  /\ open
        /\ bag' = bag \ {letter}
        /\ box' = [box EXCEPT ![to].mail = Append(@, letter.from), ![to].full = TRUE]
        /\ UNCHANGED <<open, pc>>

Round == \E letter \in bag : Deliver(letter)
Work == Round \/ \E p \in People : Send(p)
Swing == open' = ~open /\ UNCHANGED <<bag, box, pc>>

Lazy == Init /\ [][Work]_vars /\ \A p \in People : WF_vars(Send(p))
Busy == Init /\ [][Work \/ Swing]_vars /\ WF_vars(Swing) /\ WF_vars(Round)

Sloppy == /\ open' = ~open
          /\ IF open THEN UNCHANGED <<bag, box, pc>>
                     ELSE UNCHANGED <<bag, pc>>
Stuck == \/ open' = FALSE /\ open' = open /\ UNCHANGED <<bag, box, pc>>
         \/ bag' \in {b \in SUBSET bag : b # {}} /\ UNCHANGED <<box, open, pc>>

Has(p) == Len(box[p].mail) > 0
Waits(p) == \E letter \in bag : letter.to = p
Even == \A a, b \in People : pc[b] = "done" => Has(a) = Has(b) /\ ~Waits(b)
TypeOK == box \in [People -> [mail : Seq({ann}), full : BOOLEAN]]
NoneToBob == ~\E letter \in bag : letter.to = bob
Partial == \A p \in People : Has(p) => box[p].mail[2] = p
Quiet == \A p \in People : [][Has(p)' => UNCHANGED <<open, bag>>]_vars
Served == \A p \in People : Waits(p) ~> Has(p)
====
