---- MODULE _Possible ----
\* How often each predicate under _POSSIBLE has held, by name. For postconditions.
LOCAL INSTANCE TLC

_Counts == TLCGet("s:_possible")
_PrintCounts == PrintT(_Counts)
====
