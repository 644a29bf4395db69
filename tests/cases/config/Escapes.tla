---- MODULE Escapes ----
CONSTANT Texts
ASSUME Texts = {"a\\b", "say \"no\"", "tab\there"}
====
--- config
CONSTANT Texts = {"a\\b", "say \"no\"", "tab\there"}
--- expect
verdict: ok
--- config
CONSTANT Texts = "C:\data"
--- expect
verdict: error
error: unknown escape
