---- MODULE UnknownErrorText ----
EXTENDS Integers, Sequences, TLCExt
CONSTANT Case
\* TLC prints 1..3 as it was built, which we cannot know.
ASSUME Case = 1 => ~AssertError("The argument of Len should be a sequence, but instead it is:\n1..3", Len(1..3))
ASSUME Case = 2 => AssertError("anything", 1 + "a")
====
--- config
CONSTANT Case = 1
--- expect
verdict: error
exit: 75
error: TLC's exact text
--- config
CONSTANT Case = 2
--- expect
verdict: error
exit: 75
