---- MODULE SetAndFunctionHelpers ----
EXTENDS FiniteSetsExt, TLC
ASSUME Max({-4, 9, 2}) = 9 /\ Min({-4, 9, 2}) = -4 /\ Max(1..5000000) = 5000000
ASSUME SumSet({}) = 0 /\ SumSet({-1, 5}) = 4 /\ ProductSet({2, 7}) = 14
ASSUME MapThenSumSet(LAMBDA n : 1, {4, 5}) = 2
ASSUME SymDiff({1, 2}, {2, 9}) = {1, 9} /\ FlattenSet({{1}, {4}}) = {1, 4}
ASSUME Quantify(SUBSET (1..4), LAMBDA S : 1 \in S) = 8
ASSUME \A k \in -1..6 : kSubset(k, 1..5) = {S \in SUBSET (1..5) : Cardinality(S) = k}
ASSUME Cardinality(kSubset(2, 1..60)) = 1770
ASSUME Choices({{1, 2}, {2, 3}}) = {{2}, {1, 2}, {1, 3}, {2, 3}} /\ Choices({{}}) = {}
ASSUME ChooseUnique(1..9, LAMBDA n : n * n = 49) = 7
ASSUME Range(<<4, 4, 5>>) = {4, 5} /\ Restrict(<<4, 5, 6>>, {3}) = (3 :> 6)
ASSUME RestrictDomain(<<4, 5>>, LAMBDA k : k > 1) = RestrictValues(<<4, 5>>, LAMBDA v : v = 5)
ASSUME IsRestriction(2 :> 5, <<4, 5>>) /\ ~IsRestriction(3 :> 5, <<4, 5>>)
ASSUME Pointwise(<<4, 5>>, <<1, 1>>, -) = <<3, 4>>
ASSUME AntiFunction(<<3, 1, 2>>) = <<2, 3, 1>> /\ Inverse(<<9, 8>>, 1..2, 7..9) = (7 :> 1 @@ 8 :> 2 @@ 9 :> 1)
ASSUME IsInjective([a |-> 1, b |-> 2]) /\ ~IsInjective(<<{1, 2}, 1..2>>)
ASSUME \A m, n \in 0..3 :
    /\ ExistsInjection(1..m, 1..n) = (Injection(1..m, 1..n) # {})
    /\ ExistsSurjection(1..m, 1..n) = (Surjection(1..m, 1..n) # {})
    /\ ExistsBijection(1..m, 1..n) = (Bijection(1..m, 1..n) # {})
====
--- expect
verdict: ok
