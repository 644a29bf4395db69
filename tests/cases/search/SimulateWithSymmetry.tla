---- MODULE SimulateWithSymmetry ----
EXTENDS TLC
CONSTANT Seats
VARIABLE taken
Init == taken = {}
Next == \E seat \in Seats \ taken : taken' = taken \cup {seat}
Symmetry == Permutations(Seats)
Room == taken # Seats
====
--- config
INIT Init NEXT Next SYMMETRY Symmetry INVARIANT Room
CONSTANT Seats = {s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, s12, s13}
--- options
simulate: 1
--- expect
verdict: violated Room
trace: 14
