---- MODULE ApalacheOperators ----
EXTENDS Integers, Sequences, Option
ASSUME ApaFoldSet(Append, <<>>, {3, 1, 2}) = <<1, 2, 3>> /\ ApaFoldSeqLeft(-, 10, <<1, 2>>) = 7
ASSUME Repeat(Append, 2, <<0>>) = <<0, 1, 2>> /\ Repeat(Append, -1, <<>>) = <<>>
ASSUME SetAsFun({<<1, 7>>, <<2, 9>>, <<2, 8>>}) = <<7, 8>> /\ Guess({2, 1}) = 1 /\ Gen(3) = {}
ASSUME MkSeq(2, LAMBDA n : n * n) = <<1, 4>> /\ FunAsSeq([n \in 0..5 |-> -n], 2, 3) = <<-1, -2>>
ASSUME Skolem(TRUE) /\ Expand({1}) = {1} /\ ConstCardinality(TRUE)
ASSUME VariantTag(Variant("A", 1)) = "A" /\ VariantGetUnsafe("A", Variant("A", 1)) = 1
ASSUME VariantGetOrElse("B", Variant("A", 1), 2) = 2
ASSUME VariantFilter("A", {Variant("A", 1), Variant("B", "one"), Variant("C", UNIT)}) = {1}
ASSUME OptionMap(LAMBDA n : n + 1, Some(1)) = Some(2) /\ OptionToSet(None) = {} /\ IsNone(OptionGuess({}))
ASSUME OptionPartialFun(<<5>>, {2}) = <<Some(5), None>> /\ OptionGetOrElse(OptionFunApp(<<5>>, Some(1)), 0) = 5
VARIABLE x
Init == x := 0
Next == x' := (x + 1) % 3
====
--- config
INIT Init NEXT Next
--- expect
verdict: ok
distinct: 3
