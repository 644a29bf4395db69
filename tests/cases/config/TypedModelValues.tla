---- MODULE TypedModelValues ----
CONSTANTS A, B
ASSUME A # B
====
--- config
CONSTANTS A = p_1 B = p_2
--- expect
verdict: ok
--- config
CONSTANTS A = p_1 B = plain
--- expect
verdict: ok
--- config
CONSTANTS A = p_1 B = q_1
--- expect
verdict: error
error: compare p_1 with q_1
--- config
CONSTANTS A = p_1 B = 1
--- expect
verdict: error
