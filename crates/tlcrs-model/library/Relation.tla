---- MODULE Relation ----
\* A relation R on S is a function from pairs to Booleans. Each test also has a form, ...Under, that
\* takes the relation as an operator.
EXTENDS Naturals, FiniteSets

IsReflexiveUnder(op(_, _), S) == \A a \in S : op(a, a)
IsIrreflexiveUnder(op(_, _), S) == ~\E a \in S : op(a, a)
IsSymmetricUnder(op(_, _), S) == \A a, b \in S : op(a, b) => op(b, a)
IsAsymmetricUnder(op(_, _), S) == \A a, b \in S : op(a, b) => ~op(b, a)
IsAntiSymmetricUnder(op(_, _), S) == \A a, b \in S : a # b /\ op(a, b) => ~op(b, a)
IsTransitiveUnder(op(_, _), S) == \A a, b \in S : op(a, b) => \A c \in S : op(b, c) => op(a, c)

LOCAL Orders(op(_, _), S) == IsAntiSymmetricUnder(op, S) /\ IsTransitiveUnder(op, S)
LOCAL RelatesAll(op(_, _), S) == \A a, b \in S : a = b \/ op(a, b) \/ op(b, a)

IsPartiallyOrderedUnder(op(_, _), S) == IsReflexiveUnder(op, S) /\ Orders(op, S)
IsStrictlyPartiallyOrderedUnder(op(_, _), S) == IsIrreflexiveUnder(op, S) /\ Orders(op, S)
IsTotallyOrderedUnder(op(_, _), S) == IsPartiallyOrderedUnder(op, S) /\ RelatesAll(op, S)
IsStrictlyTotallyOrderedUnder(op(_, _), S) == IsStrictlyPartiallyOrderedUnder(op, S) /\ RelatesAll(op, S)

IsReflexive(R, S) == IsReflexiveUnder(LAMBDA a, b : R[a, b], S)
IsIrreflexive(R, S) == IsIrreflexiveUnder(LAMBDA a, b : R[a, b], S)
IsSymmetric(R, S) == IsSymmetricUnder(LAMBDA a, b : R[a, b], S)
IsAsymmetric(R, S) == IsAsymmetricUnder(LAMBDA a, b : R[a, b], S)
IsAntiSymmetric(R, S) == IsAntiSymmetricUnder(LAMBDA a, b : R[a, b], S)
IsTransitive(R, S) == IsTransitiveUnder(LAMBDA a, b : R[a, b], S)
IsPartiallyOrdered(R, S) == IsPartiallyOrderedUnder(LAMBDA a, b : R[a, b], S)
IsStrictlyPartiallyOrdered(R, S) == IsStrictlyPartiallyOrderedUnder(LAMBDA a, b : R[a, b], S)
IsTotallyOrdered(R, S) == IsTotallyOrderedUnder(LAMBDA a, b : R[a, b], S)
IsStrictlyTotallyOrdered(R, S) == IsStrictlyTotallyOrderedUnder(LAMBDA a, b : R[a, b], S)

TransitiveClosure(R, S) == NATIVE
ReflexiveTransitiveClosure(R, S) == NATIVE
IsConnected(R, S) ==
    LET leads == ReflexiveTransitiveClosure(R, S) IN \A pair \in DOMAIN leads : leads[pair]
====
