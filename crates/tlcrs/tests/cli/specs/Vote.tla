---- MODULE Vote ----
\* A leader asks each voter, and counts the answers. The same messages pass through a set, a bag or queues.
EXTENDS Naturals, Sequences, FiniteSets, SVG
CONSTANTS leader, Voters
VARIABLES msgs, phase, seen
vars == <<msgs, phase, seen>>
Nodes == {leader} \cup Voters

Mail(type, from, to) == [type |-> type, from |-> from, to |-> to]
Start == phase = [n \in Nodes |-> "idle"] /\ seen = {}
Becomes(n, now) == phase' = [phase EXCEPT ![n] = now]

SetInit == Start /\ msgs = {}
Ask(n) == /\ phase[n] = "idle" /\ Becomes(n, "asking")
          /\ msgs' = msgs \cup {Mail("ask", n, v) : v \in Voters} /\ UNCHANGED seen
OnAsk(m) == /\ m.type = "ask" /\ phase[m.to] = "idle" /\ Becomes(m.to, "voted")
            /\ msgs' = msgs \cup {Mail("yes", m.to, m.from)} /\ UNCHANGED seen
OnYes(m) == m.type = "yes" /\ seen' = seen \cup {m.from} /\ msgs' = msgs \ {m} /\ UNCHANGED phase
SetNext == Ask(leader) \/ \E m \in msgs : OnAsk(m) \/ OnYes(m)

BagInit == Start /\ msgs = <<>>
Post(v) == /\ phase[v] = "idle" /\ Becomes(v, "voted") /\ UNCHANGED seen
           /\ msgs' = [mtype |-> "yes", msource |-> v, mdest |-> leader] :> 1 @@ msgs
Tally == \E m \in DOMAIN msgs :
    msgs[m] > 0 /\ msgs' = [msgs EXCEPT ![m] = @ - 1] /\ seen' = seen \cup {m.msource} /\ UNCHANGED phase
BagNext == Tally \/ \E v \in Voters : Post(v)

QueueInit == Start /\ msgs = [p \in Nodes |-> [q \in Nodes |-> <<>>]]
Put(v) == /\ phase[v] = "idle" /\ Becomes(v, "voted") /\ UNCHANGED seen
          /\ msgs' = [msgs EXCEPT ![v][leader] = Append(@, "yes")]
Get(n, v) == /\ msgs[v][n] # <<>> /\ seen' = seen \cup {v} /\ UNCHANGED phase
             /\ msgs' = [msgs EXCEPT ![v][n] = Tail(@)]
QueueNext == \E v \in Voters : Put(v) \/ Get(leader, v)

BoardInit == SetInit
Pin(v) == /\ phase[v] = "idle" /\ Becomes(v, "voted") /\ UNCHANGED seen
          /\ msgs' = msgs \cup {[type |-> "yes", voter |-> v]}
Receive(v) == [type |-> "yes", voter |-> v] \in msgs /\ seen' = seen \cup {v} /\ UNCHANGED <<msgs, phase>>
BoardNext == \E v \in Voters : Pin(v) \/ Receive(v)

Undecided == seen # Voters

Dots == Group([i \in 1..Cardinality(seen) |-> Circle(30 * i, 20, 10, [fill |-> "green"])] \o
              <<Text(0, 50, "votes & <more>", <<>>)>>, <<>>)
Drawn == [seen |-> seen, dots |-> Dots]
Hostile == [
    seen |-> seen,
    picture |-> "<svg viewBox='0 0 90 40' onload='document.title = 1'><script>document.title = 2</script>"
        \o "<foreignObject><img src='x' onerror='document.title = 3'></foreignObject><image href='away.png'/>"
        \o "<a href='javascript:document.title = 4'><set attributeName='href' to='javascript:0'/>"
        \o SVGElemToString(Circle(10 + 30 * Cardinality(seen), 20, 10, <<>>)) \o "</a></svg>"]
====
