---- MODULE NoBehaviour ----
VARIABLE x
Never == x # x
====
--- config
INVARIANT Never
--- expect
verdict: error
exit: 151
error: names no behaviour
--- config
INIT Never NEXT Never INVARIANT Never PROPERTYS Never
--- expect
verdict: error
error: did you mean `PROPERTY`?
