//! Large and deep input.

use tlcrs_syntax::ast::ExprKind;
use tlcrs_syntax::{
    MAX_MODULES_PER_FILE, MAX_NESTING, MAX_SOURCE_BYTES, SyntaxError, parse_config, parse_expression, parse_file,
};

use crate::{FILE, expr, in_module};

fn nest((open, close): (&str, &str), levels: usize) -> String {
    format!("{}1{}", open.repeat(levels), close.repeat(levels))
}

fn is_past_a_limit<T>(result: Result<T, SyntaxError>) -> bool {
    result.is_err_and(|error| error.message.contains("the limit of"))
}

#[test]
fn every_form_nests_up_to_the_limit_and_no_further() {
    for form in [
        ("(", ")"),
        ("F(", ")"),
        ("{", r" : x \in S}"),
        (r"{x \in ", " : p}"),
        (r"[x \in ", " |-> 1]"),
        ("[f EXCEPT ![1] = ", "]"),
        ("LET a == ", " IN 1"),
        ("IF a THEN b ELSE ", ""),
        ("~", ""),
        ("", "'"),
        ("", ".a "),
    ] {
        assert!(parse_expression(&nest(form, MAX_NESTING - 1), FILE).is_ok(), "{form:?}");
        assert!(is_past_a_limit(parse_expression(&nest(form, MAX_NESTING), FILE)), "{form:?}");
    }
}

#[test]
fn depth_adds_up_across_prefixes_and_suffixes() {
    assert!(is_past_a_limit(parse_expression(&nest(("(", ")'"), MAX_NESTING / 2), FILE)));
}

#[test]
fn nesting_beyond_any_stack_is_refused() {
    assert!(is_past_a_limit(parse_expression(&"(".repeat(2_000_000), FILE)));
    let value = nest(("{", "}"), MAX_NESTING);
    assert!(is_past_a_limit(parse_config(&format!("CONSTANT S = {value}"), FILE)));
}

#[test]
fn oversized_files_are_refused() {
    assert!(is_past_a_limit(parse_file(&" ".repeat(MAX_SOURCE_BYTES + 1), FILE)));
    assert!(parse_file(&in_module("").repeat(MAX_MODULES_PER_FILE), FILE).is_ok());
    assert!(is_past_a_limit(parse_file(&in_module("").repeat(MAX_MODULES_PER_FILE + 1), FILE)));
}

#[test]
fn long_chains_are_flat() {
    let disjuncts = expr(&["x = 1"; 5000].join(r" \/ ")).kind;
    assert!(matches!(disjuncts, ExprKind::Junction(chain) if chain.items.len() == 5000));
    let pairs = expr(&["a :> 1"; 5000].join(" @@ ")).kind;
    assert!(matches!(pairs, ExprKind::Infix(_, rest) if rest.len() == 4999));
}
