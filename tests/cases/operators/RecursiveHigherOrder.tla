---- MODULE RecursiveHigherOrder ----
EXTENDS Naturals, Sequences
VARIABLES x, y

RECURSIVE Gather(_, _, _)
Gather(op(_, _), sofar, items) ==
    IF items = <<>> THEN sofar ELSE Gather(op, op(sofar, Head(items)), Tail(items))
ASSUME Gather(+, 0, <<1, 2, 3>>) = 6
ASSUME \A k \in 1..3 : Gather(LAMBDA a, b : a + k * b, 0, <<1, 2>>) = 3 * k

\* Ping calls Pong before its definition, and each call passes on a new operator.
RECURSIVE Ping(_, _), Pong(_, _)
Ping(n, f(_)) == IF n = 0 THEN f(0) ELSE Pong(n - 1, LAMBDA k : f(k) + n)
Pong(n, f(_)) == Ping(n, LAMBDA k : 2 * f(k))
ASSUME Ping(2, LAMBDA k : 1) = 14

\* Only the recursive call brings in the variable.
RECURSIVE Late(_, _)
Late(f(_), n) == IF n = 0 THEN f(0) ELSE Late(LAMBDA k : f(k) + x, n - 1)
Twice == Late(LAMBDA k : k, 2)

RECURSIVE Some(_, _)
Some(Step(_), n) == n > 0 /\ (Step(n) \/ Some(Step, n - 1))

Init == x = 0 /\ y = 0
Next == Some(LAMBDA n : x' = n, 3) /\ y' = Twice'
Agree == /\ y = Twice /\ y = 2 * x
         /\ Gather(LAMBDA a, b : a + b * x, 0, <<1, 1>>) = y
         /\ LET RECURSIVE Times(_, _)
                Times(f(_), n) == IF n = 0 THEN 0 ELSE f(Times(f, n - 1))
            IN Times(LAMBDA k : k + x, 2) = y
Small == Twice < 6
====
--- config
INIT Init NEXT Next INVARIANT Agree
--- expect
verdict: ok
distinct: 4
generated: 13
--- config
INIT Init NEXT Next INVARIANT Small
--- expect
verdict: violated Small
last: x = 3
