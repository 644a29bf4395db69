---- MODULE ShiViz ----
\* Vector clocks for the states of a replayed trace, in which each step changes `pc` for one process.
LOCAL INSTANCE Integers
LOCAL INSTANCE Json
LOCAL INSTANCE TLC
INSTANCE Toolbox

LOCAL Control(at) == _TETrace[at].pc

\* The process whose pc changed last, at or before this position.
LOCAL Mover(position) ==
    LET moves == {at \in 2..position : Control(at) # Control(at - 1)}
        latest == CHOOSE at \in moves : \A other \in moves : other <= at
    IN IF moves = {} THEN "--"
       ELSE CHOOSE process \in DOMAIN Control(latest - 1) : Control(latest)[process] # Control(latest - 1)[process]

Host == Mover(_TEPosition)

\* How many steps each process has taken, as JSON.
Clock ==
    LET steps[at \in 1.._TEPosition] ==
            IF at = 1 THEN [process \in DOMAIN Control(1) |-> 0]
            ELSE LET before == steps[at - 1]
                     mover == Mover(at)
                 IN [process \in DOMAIN before |-> before[process] + (IF process = mover THEN 1 ELSE 0)]
    IN ToJsonObject(steps[_TEPosition])
====
