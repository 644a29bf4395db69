---- MODULE SequenceOperators ----
EXTENDS Naturals, Sequences, TLC
s == <<3, 1, 2>>
Odd(n) == n % 2 = 1
ASSUME Len(s) = 3 /\ Head(s) = 3 /\ Tail(s) = <<1, 2>>
ASSUME Append(s, 4) = s \o <<4>> /\ SubSeq(s, 2, 3) = <<1, 2>> /\ SubSeq(s, 3, 2) = <<>>
ASSUME SelectSeq(s, Odd) = <<3, 1>> /\ SortSeq(s, LAMBDA a, b : a < b) = <<1, 2, 3>>
ASSUME "ab" \o "c" = "abc" /\ Len("abc") = 3
====
--- expect
verdict: ok
