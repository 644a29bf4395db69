---- MODULE ReplacedByTheLanguage ----
CONSTANTS Lossy, Bits, Names
Strict == TRUE
ASSUME Lossy /\ ~Strict /\ Bits = {TRUE, FALSE} /\ "any" \in Names
====
--- config
CONSTANTS Lossy <- TRUE  Strict <- FALSE  Bits <- BOOLEAN  Names <- STRING
--- expect
verdict: ok
--- config
CONSTANTS Lossy <- FALSE  Strict <- FALSE  Bits <- BOOLEAN  Names <- STRING
--- expect
verdict: assumption
