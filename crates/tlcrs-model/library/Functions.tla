---- MODULE Functions ----
\* Ranges, restrictions, inverses and folds of functions.
EXTENDS Integers, Folds
LOCAL INSTANCE FiniteSets

Range(f) == NATIVE
Restrict(f, S) == [key \in S |-> f[key]]
RestrictDomain(f, Test(_)) == [key \in {key \in DOMAIN f : Test(key)} |-> f[key]]
RestrictValues(f, Test(_)) == RestrictDomain(f, LAMBDA key : Test(f[key]))
IsRestriction(part, whole) == \A key \in DOMAIN part : key \in DOMAIN whole /\ part[key] = whole[key]
Pointwise(f, g, op(_, _)) == [key \in DOMAIN f |-> op(f[key], g[key])]

\* Each element of T goes to the least key in S that gives it, or if f never does, to the least of S.
Inverse(f, S, T) ==
    LET results == Range(f)
    IN [result \in T |-> CHOOSE key \in S : result \notin results \/ f[key] = result]
AntiFunction(f) == NATIVE

IsInjective(f) == NATIVE
Injection(S, T) == {f \in [S -> T] : IsInjective(f)}
Surjection(S, T) == {f \in [S -> T] : T \subseteq Range(f)}
Bijection(S, T) == {f \in Injection(S, T) : T \subseteq Range(f)}
ExistsInjection(S, T) == Cardinality(S) <= Cardinality(T)
ExistsSurjection(S, T) == IF T = {} THEN S = {} ELSE Cardinality(S) >= Cardinality(T)
ExistsBijection(S, T) == Cardinality(S) = Cardinality(T)

\* op(result, so far), from the least key up.
FoldFunction(op(_, _), base, f) == NATIVE
FoldFunctionOnSet(op(_, _), base, f, keys) == NATIVE
SumFunction(f) == NATIVE
SumFunctionOnSet(f, keys) == FoldFunctionOnSet(+, 0, f, keys)
====
