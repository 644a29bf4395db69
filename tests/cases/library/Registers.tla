---- MODULE Registers ----
EXTENDS TLC, TLCExt, Naturals
Count == TLCGetAndSet(1, +, 1, 0)
ASSUME TLCGetOrDefault(1, 9) = 9 /\ Count = 0 /\ Count = 1 /\ TLCGet(1) = 2
ASSUME TLCSet("s:tag", {3}) /\ TLCGet("all:named") = ("s:tag" :> <<{3}>>) /\ TLCGet("all") = <<<<2>>>>
Cached(key) == TLCCache(Count, key)
ASSUME Cached(1) = 2 /\ Cached(1) = 2 /\ Cached(2) = 3
ASSUME AssertEq(1..2, {2, 1}) /\ ~AssertEq(41, 42)
ASSUME TLCModelValue("m") # "m" /\ TLCFP(1..2) = TLCFP({1, 2}) /\ TLCFP(1) # TLCFP(2)
====
--- expect
verdict: ok
printed: 41
