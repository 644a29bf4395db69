---- MODULE Premises ----
EXTENDS Naturals, Sequences, TLC
CONSTANTS Nobody, Strict
VARIABLES x, log
Init == x = 0 /\ log = {}
Next == x' = (x + 1) % 4 /\ log' = log \cup {x}
Spec == Init /\ [][Next]_<<x, log>> /\ WF_x(Next)

Never == x > 9 => FALSE
Late == x = 3 /\ log = 0..3 => x > 0
SomeInstance == \A i \in 2..7 : x = i => i < 4
NoInstance == \A i \in 5..7 : x = i => FALSE
NoElement == \A e \in log : LET big == e > 9 IN big => FALSE
Boxed == [](x >= 0 /\ Never)
NeverLeads == x = 7 ~> x = 8
Leads == x = 3 ~> x = 0
OnlyFirst == x = 1 => <>(x = 9)
Empty == \A n \in Nobody : x = n => FALSE
EmptyLive == \A n \in Nobody : <>(x = n)
AlwaysEmpty == \A e \in log \cap {9} : FALSE
Switched == Strict => x = 0
Loud == PrintT(x) /\ x = 9 => FALSE
====
--- config
SPECIFICATION Spec CONSTANTS Nobody = {} Strict = FALSE
INVARIANTS Late SomeInstance Switched Loud PROPERTIES Leads OnlyFirst
--- expect
verdict: ok
warnings: 0
--- config
SPECIFICATION Spec CONSTANTS Nobody = {} Strict = FALSE
INVARIANTS NoInstance NoElement Empty AlwaysEmpty PROPERTIES Boxed NeverLeads EmptyLive
--- expect
verdict: ok
warning: In NoInstance, the left side of => never holds
warning: In NoElement, the left side of => never holds
warning: In Boxed, the left side of => never holds
warning: In NeverLeads, the left side of ~> never holds
warning: In Empty, \A ranges over a set that is always empty
warning: In EmptyLive, \A ranges over a set that is always empty
warning: In AlwaysEmpty, \A ranges over a set that is always empty
warnings: 7
--- config
SPECIFICATION Spec CONSTANTS Nobody = {} Strict = FALSE INVARIANT Late
--- options
max-states: 2
--- expect
verdict: incomplete
warnings: 0
