//! The formatter on whole files. `format` itself refuses a result with another tree, other tokens
//! or other comments, so each `unwrap` here checks those too.

use tlcrs_fmt::{Error, format};
use tlcrs_syntax::{FileId, MAX_NESTING, parse_file, tokens};

const LAYOUT: &str = include_str!("inputs/Layout.tla");
const COMMENTS: &str = include_str!("inputs/Comments.tla");
const KEPT: &str = include_str!("inputs/Kept.tla");

#[track_caller]
fn stable(text: &str) -> String {
    let formatted = format(text).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    assert_eq!(format(&formatted).unwrap(), formatted, "a second run changes the result of\n{text}");
    formatted
}

fn module(body: &str) -> String {
    format!("---- MODULE M ----\n{body}\n====\n")
}

#[test]
fn every_form_has_a_layout() {
    insta::assert_snapshot!(stable(LAYOUT));
}

#[test]
fn comments_stay_with_what_they_describe() {
    insta::assert_snapshot!(stable(COMMENTS));
}

#[test]
fn pluscal_proofs_and_marked_parts_are_copied() {
    insta::assert_snapshot!(stable(KEPT));
}

#[test]
fn the_layout_does_not_depend_on_the_old_one() {
    let tight = module("A(x)==\\E y\\in x:IF y THEN[a|->1,b|->2]ELSE<<x,y>>");
    let loose = module("  A( x )\n==\n\\E y\n\\in x :\n IF y\nTHEN [ a |-> 1\n, b |-> 2 ]\nELSE << x,\n y >>");
    assert_eq!(stable(&tight), stable(&loose));
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    for (text, end) in [LAYOUT, COMMENTS, KEPT].into_iter().flat_map(|text| [(text, "\r\n"), (text, "\r")]) {
        let saved = |text: &str| format!("\u{FEFF}{}", text.replace('\n', end));
        assert_eq!(stable(&saved(text)), saved(&stable(text)));
    }
}

#[test]
fn a_tab_counts_as_it_does_for_the_parser() {
    assert_eq!(stable(&module("A ==\t/\\ a\n        /\\ b")), stable(&module("A == /\\ a\n     /\\ b")));
    stable(&module("A == \"\t\" = /\\ a\n                   /\\ b"));
}

#[test]
fn a_syntax_error_is_returned() {
    assert!(matches!(format(&module("A == (1")), Err(Error::Syntax(_))));
}

#[test]
fn the_deepest_nesting_is_formatted() {
    for (open, close) in [("F(", ")"), ("[a |-> ", "]"), ("\\E x \\in S : ", ""), ("IF a THEN b ELSE ", "")] {
        stable(&module(&format!("A == {}1{}", open.repeat(MAX_NESTING - 2), close.repeat(MAX_NESTING - 2))));
    }
}

/// Line ends and comments are put between tokens at random. Where a bullet moves the text means
/// something else, which must be kept as well.
#[test]
fn anything_between_tokens_is_kept() {
    const FILLERS: [&str; 8] = ["\n", " ", "\n\n", " \\* c\n", "\n \\* c\n", " (* c *) ", " (* c *)\n", "(* c\n  c *)"];
    let cases = std::env::var("TLCRS_CASES").map_or(90, |cases| cases.parse().unwrap());
    let mut formatted = 0;
    for seed in 0..cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = [LAYOUT, COMMENTS, KEPT][seed as usize % 3].to_owned();
        let mut starts: Vec<_> = tokens(&text, FileId::default()).unwrap().iter().map(|it| it.span.start).collect();
        starts.retain(|_| random.u8(..40) == 0);
        for start in starts.into_iter().rev().map(|start| start as usize) {
            let filler = FILLERS[random.usize(..FILLERS.len())];
            let column = text[..start].chars().rev().take_while(|&character| character != '\n').count();
            let indent = if filler.ends_with('\n') { column + random.usize(..8) / 7 } else { 0 };
            let changed = [&text[..start], filler, &" ".repeat(indent), &text[start..]].concat();
            if filler.ends_with('\n') || parse_file(&changed, FileId::default()).is_ok() {
                text = changed;
            }
        }
        if parse_file(&text, FileId::default()).is_ok() {
            stable(&text);
            formatted += 1;
        }
    }
    assert!(formatted > cases / 2, "only {formatted} texts parse");
}
