---- MODULE Till ----
\* Two drawers that are meant to behave as the one purse of Purse.
EXTENDS Naturals
CONSTANT Fee
VARIABLES front, back, open

Init == front = 0 /\ back = 0 /\ open = TRUE
Take(n) == open /\ front + back < 3 /\ front' = front + n /\ UNCHANGED <<back, open>>
Stow == front > 0 /\ front' = 0 /\ back' = back + front + Fee /\ UNCHANGED open
Close == open /\ open' = FALSE /\ UNCHANGED <<front, back>>
Next == (\E n \in 1..2 : Take(n)) \/ Stow \/ Close
Rob == front > 0 /\ front' = 0 /\ UNCHANGED <<back, open>>
Loose == Next \/ Rob

P == INSTANCE Purse WITH total <- front + back
Refines == P!Spec
Rich == INSTANCE Purse WITH total <- front + 1
Each(n) == INSTANCE Purse WITH total <- n * (front + back)
Scales == \A n \in {1, 3} : Each(n)!Spec
StartsRight == Rich!Spec
====

---- MODULE Purse ----
EXTENDS Naturals
VARIABLES total, open
Init == total = 0 /\ open
Add(n) == /\ open
          /\ total' = total + n
          /\ UNCHANGED open
Shut == open' = FALSE /\ UNCHANGED total
Empty == /\ ~open
         /\ total' = 0
         /\ UNCHANGED open
Next == (\E n \in 1..2 : Add(n)) \/ Shut \/ Empty
Spec == Init /\ [][Next]_<<total, open>>
====
