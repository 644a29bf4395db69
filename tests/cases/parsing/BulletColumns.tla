---- MODULE BulletColumns ----
\* Only the columns say which list an item belongs to.
ASSUME \/ /\ FALSE
          /\ TRUE
       \/ TRUE
ASSUME ~ /\ \/ TRUE
            \/ TRUE
         /\ FALSE
ASSUME ~ /\ \E i \in {1} : TRUE \/ TRUE
         /\ FALSE
ASSUME /\ FALSE
       /\ FALSE
       => FALSE
====
--- expect
verdict: ok
