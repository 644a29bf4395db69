---- MODULE ProvenSteps ----
\* A step that has once kept a type invariant always will. That does not hold of these look-alikes.
EXTENDS Naturals
VARIABLES f, s, n
Init == f = <<0, 0, 0>> /\ s = {} /\ n = 0
Next == \/ \E i \in 1..3 : f[i] < 3 /\ f' = [f EXCEPT ![i] = @ + 1] /\ UNCHANGED <<s, n>>
        \/ \E e \in 1..3 : s' = s \cup {e} /\ UNCHANGED <<f, n>>
        \/ n' = 1 /\ UNCHANGED <<f, s>>
TypeOK == f \in [1..3 -> 0..3] /\ s \subseteq 1..3 /\ n \in 0..1 /\ \A e \in s : e < 4
Narrow == TypeOK /\ f \in [1..3 -> 0..2]
Listed == f \in {g \in [1..3 -> 0..3] : g # <<2, 3, 1>>}
TwoEntries == f[1] < 4 /\ f[2] + f[3] < 6
SomeElement == s = {} \/ \E e \in 1..3 : e \notin s
WithScalar == n = 1 => f[1] < 3 \/ s # {2}
Bounded == f[1] < 3
====
--- config
INIT Init NEXT Next INVARIANT TypeOK
--- expect
verdict: ok
distinct: 1024
--- config
INIT Init NEXT Next INVARIANT Narrow
--- expect
verdict: violated Narrow
trace: 4
--- config
INIT Init NEXT Next INVARIANTS TypeOK Listed
--- expect
verdict: violated Listed
trace: 7
--- config
INIT Init NEXT Next INVARIANT TwoEntries
--- expect
verdict: violated TwoEntries
trace: 7
--- config
INIT Init NEXT Next INVARIANT SomeElement
--- expect
verdict: violated SomeElement
trace: 4
--- config
INIT Init NEXT Next INVARIANT WithScalar CONSTRAINT Bounded
--- expect
verdict: violated WithScalar
trace: 6
