//! Tests of the parser, through its public functions.

mod configs;
mod errors;
mod limits;
mod recovery;
mod sexpr;
mod text;
mod trees;

use tlcrs_syntax::ast::{Expr, Module};
use tlcrs_syntax::{FileId, LineIndex, SyntaxError, parse_expression, parse_file};

const FILE: FileId = FileId(3);

fn in_module(body: &str) -> String {
    format!("---- MODULE M ----\n{body}\n====\n")
}

fn module(body: &str) -> Module {
    parse_file(&in_module(body), FILE).unwrap().main
}

fn expr(text: &str) -> Expr {
    parse_expression(text, FILE).unwrap().expr
}

/// Each input with what `show` makes of it.
fn table(inputs: &[&str], show: impl Fn(&str) -> String) -> String {
    inputs.iter().map(|input| format!("{input}\n  ⇒ {}\n\n", show(input))).collect()
}

fn located(text: &str, error: &SyntaxError) -> String {
    let at = LineIndex::new(text).position(text, error.span.start);
    let hint = error.hint.as_ref().map_or_else(String::new, |hint| format!("\n    hint: {hint}"));
    format!("{}:{} {error}{hint}", at.line, at.column)
}
