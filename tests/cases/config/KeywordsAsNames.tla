---- MODULE KeywordsAsNames ----
CONSTANTS First, Phases
VARIABLE phase
INIT == phase = First
NEXT == phase' \in Phases
====
--- config
CONSTANTS First = INIT  Phases = {INIT, RUN, VIEW}
INIT INIT
NEXT NEXT
--- expect
verdict: ok
distinct: 3
