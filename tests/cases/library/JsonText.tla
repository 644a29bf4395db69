---- MODULE JsonText ----
EXTENDS Json, IOUtils, TLC, Naturals, Sequences
CONSTANT Unit
ASSUME PrintT(ToJson([id |-> {2, 1}, note |-> "a\"b\n", who |-> <<Unit, TRUE, <<>>>>]))
ASSUME PrintT(ToJson(3 :> 4) \o ToJsonArray({5}) \o ToJsonObject(<<6>>))
ASSUME atoi("-12") + 12 = 0 /\ zeroPadN(7, 3) = "007" /\ zeroPadN(1234, 3) = "1234"
====
--- config
CONSTANT Unit = u
--- expect
verdict: ok
printed: "{\"id\":[1,2],\"note\":\"a\\\"b\\n\",\"who\":[\"u\",true,[]]}"
printed: "{\"3\":4}[5]{\"0\":6}"
