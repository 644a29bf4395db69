---- MODULE MovingKeys ----
\* The key "m" moves as the domain of a variable grows at both ends, and at last it is gone.
EXTENDS Naturals, TLC
VARIABLES r, n
Order == <<"a", "m", "z">> \* Strings rank by their first appearance.
Init == r = [m |-> 1] /\ n = 0
Grow == \/ n = 0 /\ r' = r @@ [a |-> 10]
        \/ n = 1 /\ r' = [r EXCEPT !.m = @ + 1, !.a = 20]
        \/ n = 2 /\ r' = r @@ [z |-> 30]
        \/ n = 3 /\ r' = [r EXCEPT !.m = 9, !.m = 3]
Next == Grow /\ n' = n + 1
Drop == Next \/ (n = 4 /\ r' = [a |-> 1, z |-> 2] /\ n' = 5)
Spec == Init /\ [][Next]_<<r, n>>
Dropping == Init /\ [][Drop]_<<r, n>>
Expected == <<1, 1, 2, 2, 3>>
Now == r.m = Expected[n + 1]
Positive == r.m > 0
Later == [][r'.m = Expected[n + 2]]_n
Rises == [][r'.m >= r.m]_n
Constant == [][r'.m = r.m]_n
====
--- config
SPECIFICATION Spec INVARIANT Now PROPERTY Later CHECK_DEADLOCK FALSE
--- expect
verdict: ok
distinct: 5
--- config
SPECIFICATION Spec PROPERTY Constant
--- expect
verdict: violated Constant
trace: 3
--- config
SPECIFICATION Dropping INVARIANT Positive
--- expect
verdict: error
error: has no field "m"
--- config
SPECIFICATION Dropping PROPERTY Rises
--- expect
verdict: error
error: has no field "m"
