---- MODULE ErrorTexts ----
EXTENDS Integers, Sequences, FiniteSets, Bags, SequencesExt, TLC, TLCExt
ASSUME AssertError("Attempted to apply Head to the empty sequence.", Head(<<>>))
ASSUME AssertError("The argument of Len should be a sequence, but instead it is:\n{}", Len({}))
ASSUME AssertError("The second argument of \\div is 0.", 1 \div 0)
ASSUME AssertError("The second argument of % should be a positive number, but instead it is:\n0", 1 % 0)
ASSUME AssertError("Attempted to access index 2 of tuple\n<<1>>\nwhich is out of bounds.", <<1>>[2])
ASSUME AssertError("Attempted to check equality of integer 1 with non-integer:\n\"a\"", 1 = "a")
ASSUME AssertError("Attempted to check if the value:\n\"a\"\nis an element of Nat.", "a" \in Nat)
ASSUME AssertError("Attempted to compute cardinality of the value\nNat", Cardinality(Nat))
ASSUME AssertError("The first argument of Assert evaluated to FALSE; the second argument was:\n7", Assert(FALSE, 7))
ASSUME AssertError("The first argument of (+) should be a bag, but instead it is:\n<<0>>", <<0>> (+) <<1>>)
ASSUME AssertError("The third argument of FoldLeft should be a sequence, but instead it is:\n3", FoldLeft(+, 0, 3))
ASSUME AssertError("Attempted to evaluate a CASE with no conditions true.\nline 15, col 8 to line 15, col 22 of module ErrorTexts",
       CASE FALSE -> 1)
\* No error, another error, and the same error of another value.
ASSUME ~AssertError("", 1)
ASSUME ~AssertError("Attempted to apply Head to the empty sequence.", Tail(<<>>))
ASSUME ~AssertError("The argument of Head should be a sequence, but instead it is:\n2", Head(1))
ASSUME ~AssertError("out of bounds", <<1>>[2])
====
--- expect
verdict: ok
