Text above the header stays.
---- MODULE Layout ----
EXTENDS Integers,Sequences,
   TLC
CONSTANTS N,F(_,_),_++_,-._,_^+
VARIABLES x,y,log
RECURSIVE Sum(_)


ASSUME N>0
ASSUME Named==/\ N\in Nat
              /\ N#3
vars== << x,y,log >>
Init==/\ x=0
      /\ y = [ i \in 1 .. N |-> {} ]

      /\ \/ log = << >>
         \/ log = <<<<1,2>>,<<3>>>>
One == /\ TRUE
Short == IF x>0
         THEN 1
         ELSE -1
Long == IF x > 0 /\ y[1] = {} THEN Append(log, [kind |-> "a", at |-> x]) ELSE Tail(log)
Chain == IF x = 0 THEN "none" ELSE IF x = 1 THEN "one" ELSE "many"
Cases == CASE x = 0 -> "none" [] x = 1 -> /\ TRUE
                                          /\ FALSE
           [] OTHER -> "many"
Lets == LET a == 1 IN a + 1
Sum(S) == LET RECURSIVE Add(_) e == CHOOSE e \in S : TRUE Add(n) == n + e IN IF S = {} THEN 0 ELSE Add(Sum(S \ {e}))
Send(i) == \E j \in 1..N, k, l \in 0..N-1 : /\ log' = Append(log, [kind |-> "request", from |-> i, to |-> j, round |-> k + l, body |-> y[i]])
                                            /\ y' = [y EXCEPT ![i] = @ \cup {j}, ![j] = {n \in @ : n > k /\ n # l}, ![1].seen = TRUE]
                                            /\ UNCHANGED x
Messages == [kind : {"request"}, from : 1..N, to : 1..N] \cup [kind : {"reply"}, from : 1..N] \cup [kind : {"stop"}]
Names == {"alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda"}
Counted == Cardinality({message \in Messages : message.kind = "request" /\ message.from = 1 /\ x > N}) >= 2 * N
Implied == /\ x > 0
           /\ x < N
           => y # {}
Misaligned ==  /\ x > 0
              /\ x < N
Swallowed == \/ x > 0
              \/ x < N
Tests == ~ (x \in {n*2 : n \in 1..N}) /\ - - x = 2^x /\ \lnot F(x, (1..2) \X {3})
f[n \in Nat, <<a,b>> \in Nat\X Nat] == [Nat->BOOLEAN]
a**b == SelectSeq(log, LAMBDA e:e.kind="a") \o I!Op(+, *  )!lab(1)!<<
LOCAL I == INSTANCE Other WITH x<-x+1, Op <- LAMBDA a : a, y <- [i \in 1..N |-> y[i] \cup {x}], log <- <<>>
Labelled == lab(n)::x+1
Spec==Init/\[][Send(1)]_vars/\WF_<<x,y>>(Send(1))/\[]<><<Send(2)>>_x
Unicode ≜ ∧ ∀ i∈1‥N : ⟨i,x⟩∈ℕ×ℕ
          ∧ CASE x=0→[a↦1] □ OTHER→¬x
----
---- MODULE Inner ----
Z==1
====
THEOREM Spec=>[](x>=0)
====
And so does   text below the module.
