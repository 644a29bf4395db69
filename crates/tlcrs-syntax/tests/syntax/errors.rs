//! What a spec's author is told.

use insta::assert_snapshot;
use tlcrs_syntax::parse_file;

use crate::{FILE, in_module, located, table};

fn refusal(text: &str) -> String {
    located(text, &parse_file(text, FILE).unwrap_err())
}

fn refusals(bodies: &[&str]) -> String {
    table(bodies, |body| refusal(&in_module(body)))
}

#[test]
fn broken_files() {
    let texts = ["A == 1", "---- MODULE M ----\nA == 1", "---- MODULE M\nA == 1\n===="];
    assert_snapshot!(table(&texts, refusal));
}

#[test]
fn broken_tokens_and_definitions() {
    assert_snapshot!(refusals(&[
        "Init = 0",
        "Init = x",
        "F(x) = 0",
        "A == LET b = 1 IN b",
        "Init == x == 0",
        "A == 1 (* (* *)",
        "A == \"one\nB == \"two\"",
        r#"A == "\d""#,
        "A == F(1, {2\n, 3)",
        "A == (1 + 2\nB == 3",
        "A == IF a THEN b",
        "A == x<-1",
        "A == !x",
        "A == x != 1",
        "A == 1 +\u{a0}2",
        "VARIABLE STATE",
        "VARIABLE x EXTENDS N",
        "A == (1, 2)",
        r"A == \A x \in S, y : p",
        "A == [x |-> 1, y : 2]",
        r"A == [f(x) |-> 1]",
        "A == WF_vars",
    ]));
}

#[test]
fn broken_grouping() {
    assert_snapshot!(refusals(&[
        r"A == a /\ b \lor c",
        "A == a = b = c",
        r"A == a * b \div c",
        "A == []x = 1",
        "A == a * lab :: b + c",
        "A == \\/ a\n     \\/ /\\ b\n         \\/ c\n          /\\ d",
        "A == /\\ a +\n     b",
        "A == /\\ F(a,\n   b)",
        "A == /\\ <<a\n     >>",
        "A == /\\ IF a THEN b\n     ELSE c",
        "A == /\\ CASE a -> b\n     [] c -> d",
        "A == CASE a -> b [] OTHER -> c [] d -> e",
    ]));
}

#[test]
fn broken_proofs() {
    assert_snapshot!(refusals(&[
        "THEOREM a\n<1> b\nB == 1",
        "THEOREM a\n<1> b\n  <2> c\n<1> QED",
        "THEOREM a\n<1> QED\n<1> QED",
        "THEOREM a OBVIOUS OMITTED",
        "THEOREM a BY b = c = d",
    ]));
}
