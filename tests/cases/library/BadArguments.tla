---- MODULE BadArguments ----
EXTENDS SequencesExt, Combinatorics, IOUtils, Json, CSV, TLC
CONSTANT Case
ASSUME CASE Case = 1 -> Max({}) = 0
         [] Case = 2 -> Permutations(kSubset(30, 1..60)) = {}
         [] Case = 3 -> choose(200, 100) = 0
         [] Case = 4 -> MapThenFoldSet(+, 0, LAMBDA n : n, LAMBDA S : 9, {1}) = 0
         [] Case = 5 -> atoi("4x") = 4
         [] Case = 6 -> JsonDeserialize("absent.json") = 0
         [] Case = 7 -> IOExec(<<"true">>).exitValue = 0
         [] Case = 8 -> JsonSerialize("never.json", <<1>>)
         [] Case = 9 -> CSVWrite("%s", <<1>>, "never.csv")
         [] Case = 10 -> IODeserialize("state.bin", FALSE) = 0
====
--- options
constant: Case = 1
--- expect
verdict: error
error: not empty
--- options
constant: Case = 2
--- expect
verdict: error
error: -maxSetSize
--- options
constant: Case = 3
--- expect
verdict: error
error: overflow
--- options
constant: Case = 4
--- expect
verdict: error
error: chose 9
--- options
constant: Case = 5
--- expect
verdict: error
error: digits of an integer
--- options
constant: Case = 6
--- expect
verdict: error
error: cannot read the file "absent.json"
--- options
constant: Case = 7
--- expect
verdict: error
error: --allow-exec
--- options
constant: Case = 8
--- expect
verdict: error
error: --allow-write
--- options
constant: Case = 9
--- expect
verdict: error
error: --allow-write
--- options
constant: Case = 10
--- expect
verdict: error
error: Cannot read the file "state.bin"
