---- MODULE EndlessRecursion ----
EXTENDS Naturals
RECURSIVE Up(_)
Up(n) == IF n < 0 THEN 0 ELSE 1 + Up(n + 1)
ASSUME Up(0) = 0
====
--- expect
verdict: error
exit: 255
