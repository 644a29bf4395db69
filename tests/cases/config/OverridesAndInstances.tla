---- MODULE OverridesAndInstances ----
EXTENDS Base, TLC
I == INSTANCE Base
N == INSTANCE Naturals
Two == 2
Grown == I!Size + 10
Few == {n \in 0..2 : n \in N!Nat}
ASSUME PrintT(<<Size, Twice, I!Size, I!Twice, 5 \in Nat>>)
====
--- module Base
---- MODULE Base ----
EXTENDS Naturals
CONSTANT K
Size == 1
Twice == K * Size
====
--- config
CONSTANTS K = 2 Size <- Grown Nat <- Few
--- expect
verdict: ok
printed: <<11, 22, 1, 22, FALSE>>
--- config
CONSTANTS K = 2 Size <- [Base] Two
--- expect
verdict: ok
printed: <<2, 4, 2, 4, TRUE>>
--- config
CONSTANTS K = 2 Size = 5 Size = [Base] 3
--- expect
verdict: ok
printed: <<5, 10, 3, 10, TRUE>>
--- config
CONSTANTS K = 2 I!Size <- Two
--- expect
verdict: ok
printed: <<1, 2, 2, 2, TRUE>>
