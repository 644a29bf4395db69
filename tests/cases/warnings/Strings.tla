---- MODULE Strings ----
\* A string counts as produced however it gets into a state, but not by standing in a type invariant.
EXTENDS Naturals
CONSTANT Mode
VARIABLES state, log
Start == state = "idle" /\ log = [op |-> "none"]
Put(variable, value) == variable = value
Apply(Op(_), value) == Op(value)
Goal == "done"
Entry(name) == [op |-> name, extra |-> "made"]
Next == \/ Put(state', "commit") /\ UNCHANGED log
        \/ \E s \in {"drawn"} : state' = s /\ UNCHANGED log
        \/ state' \in {"picked", Goal} /\ log' = Apply(Entry, "passed")
Types == state \in {"idle", "commit", "drawn", "picked", "done", "aborted"}
Is(wanted) == state = wanted
Produced == \/ Is("idle") \/ state \in {"commit", "drawn"} \/ state = "picked" \/ state = Goal
            \/ log.op = "passed" \/ log.extra = "made" \/ Mode = "slow"
Misspelt == ~Is("comit")
Listed == state \notin {"drown", "unheard"}
OnlyTyped == Types /\ state # "aborted"
Field == log # [opp |-> "none"]
====
--- config
INIT Start NEXT Next CONSTANT Mode = slow INVARIANTS Types Produced
--- expect
verdict: ok
warnings: 0
--- config
INIT Start NEXT Next CONSTANT Mode = slow INVARIANT Misspelt
--- expect
verdict: ok
warnings: 1
warning: "comit" is compared, but never produced. The nearest that is produced is "commit"
--- config
INIT Start NEXT Next CONSTANT Mode = slow INVARIANT Listed
--- expect
verdict: ok
warnings: 1
warning: The nearest that is produced is "drawn"
--- config
INIT Start NEXT Next CONSTANT Mode = slow INVARIANT OnlyTyped
--- expect
verdict: ok
warnings: 1
warning: The string "aborted"
--- config
INIT Start NEXT Next CONSTANT Mode = slow INVARIANT Field
--- expect
verdict: ok
warnings: 1
warning: The field opp
