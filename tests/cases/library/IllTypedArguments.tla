---- MODULE IllTypedArguments ----
EXTENDS Integers, Sequences, Bags, BagsExt, SequencesExt
CONSTANT Case
ASSUME ~IsABag(3) /\ ~IsABag({}) /\ ~IsABag(<<0>>) /\ BagAdd(<<0>>, 1) = <<1>>
Value ==
    CASE Case = 1 -> Append("ab", "c")
      [] Case = 2 -> <<0>> (+) <<1>>
      [] Case = 3 -> <<1>> (+) <<-1>>
      [] Case = 4 -> EmptyBag (+) <<"a">>
      [] Case = 5 -> BagCardinality(<<1, 0>>)
      [] Case = 6 -> SubBag(<<1, -1>>)
      [] Case = 7 -> BagIn("a", <<1>>)
      [] Case = 8 -> CopiesIn(1, [a |-> 1])
      [] Case = 9 -> <<1>> (-) [a |-> 1]
      [] Case = 10 -> <<1>> \sqsubseteq [a |-> 1]
      [] Case = 11 -> BagRemove(<<1>>, "a")
      [] Case = 12 -> FoldFunctionOnSet(+, 0, 7, {})
      [] Case = 13 -> IsStrictPrefix("ab", <<>>)
      [] OTHER -> 0
ASSUME PrintT(Value)
====
--- config
CONSTANT Case = 0
--- expect
verdict: ok
--- config
CONSTANT Case = 1
--- expect
verdict: error
--- config
CONSTANT Case = 2
--- expect
verdict: error
--- config
CONSTANT Case = 3
--- expect
verdict: error
--- config
CONSTANT Case = 4
--- expect
verdict: error
--- config
CONSTANT Case = 5
--- expect
verdict: error
--- config
CONSTANT Case = 6
--- expect
verdict: error
--- config
CONSTANT Case = 7
--- expect
verdict: error
--- config
CONSTANT Case = 8
--- expect
verdict: error
--- config
CONSTANT Case = 9
--- expect
verdict: error
--- config
CONSTANT Case = 10
--- expect
verdict: error
--- config
CONSTANT Case = 11
--- expect
verdict: error
--- config
CONSTANT Case = 12
--- expect
verdict: error
--- config
CONSTANT Case = 13
--- expect
verdict: error
