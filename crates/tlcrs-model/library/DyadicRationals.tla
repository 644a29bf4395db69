---- MODULE DyadicRationals ----
\* Fractions [num |-> n, den |-> d] in which d is a power of two.
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

\* The same fraction in its lowest terms.
LOCAL Reduce(p) == NATIVE

IsDyadicRational(p) == p.den > 0 /\ (2 ^ 58) % p.den = 0
Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
Half(p) == Reduce([p EXCEPT !.den = 2 * @])

Add(p, q) ==
    LET common == IF p.den < q.den THEN q.den ELSE p.den
        Scaled(r) == r.num * (common \div r.den)
    IN IF p = Zero THEN q ELSE Reduce([num |-> Scaled(p) + Scaled(q), den |-> common])

PrettyPrint(p) ==
    IF p \in {Zero, One} THEN ToString(p.num) ELSE ToString(p.num) \o "/" \o ToString(p.den)
====
