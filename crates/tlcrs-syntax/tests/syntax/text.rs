//! Files as they are saved, spans, positions and tokens.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tlcrs_syntax::ast::ExprKind;
use tlcrs_syntax::{LineIndex, Span, parse_config, parse_expression, parse_file, tokens};

use crate::sexpr::{each, unit};
use crate::{FILE, expr, in_module, module};

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = in_module("A ==\n        /\\ a \\* é\n        /\\ \\/ b\n           \\/ c");
    let tree = |text: &str| each(&parse_file(text, FILE).unwrap().main.units, unit);
    for variant in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replacen("        ", "\t", 1),
        format!("\u{feff}{}", clean.trim_end()),
        format!("A MODULE's \" (* notes\n{clean}more \" (* notes"),
    ] {
        assert_eq!(tree(&variant), "(define A [] (AndList a (OrList b c)))", "{variant:?}");
    }
}

#[test]
fn a_fault_after_the_first_module_stays_with_its_own_module() {
    let text = in_module("") + "---- MODULE Bad ----\nA ==\n====\n---- MODULE Good ----\n====";
    let others = parse_file(&text, FILE).unwrap().others;
    let found: Vec<_> = others.iter().map(|it| (&*it.name.text, it.module.is_ok())).collect();
    assert_eq!(found, [("Bad", false), ("Good", true)]);
}

#[test]
fn a_span_runs_from_the_first_token_to_the_last() {
    let forms = ["x", "F(a)", "I!x", "I!1", "(a)", "[A]_v", "WF_v(A)", "f[1].a'", "@", "/\\ a", "\\E x : p"];
    for form in forms {
        let text = format!(" (* a *) {form} \\* b\n ");
        assert_eq!(&text[expr(&text).span.range()], form);
    }
    for body in ["VARIABLE x", "CONSTANT F(_), G", "LOCAL A == b", "INSTANCE N", "ASSUME a"] {
        let text = format!("notes\n{}", in_module(&format!("{body} (* a *)")));
        assert_eq!(&text[parse_file(&text, FILE).unwrap().main.units[0].span.range()], body);
    }
    let ExprKind::Subscripted { subscript, .. } = expr("WF_I!v(A)").kind else { panic!() };
    assert_eq!(subscript.span, Span::new(FILE, 3, 6));
}

#[test]
fn positions_count_characters_and_tab_stops() {
    let text = "\u{feff}é∧x\r\nab\tc\t\td∧";
    let index = LineIndex::new(text);
    let at = |letter| index.position(text, text.find(letter).unwrap() as u32);
    assert_eq!(['x', 'c', 'd'].map(at).map(|at| (at.line, at.column)), [(1, 3), (2, 9), (2, 25)]);
    assert_eq!(index.bounds(text, Span::new(FILE, 3, text.len())).1.column, 26);
}

#[test]
fn words_are_listed_in_order_of_first_appearance() {
    let body = r#"A(p) == [z |-> "s", y |-> p.x] (* w "c" *) THEOREM "r" = "s" BY v DEF A"#;
    let words = module(body).vocabulary;
    assert_eq!(words.identifiers, ["M", "A", "p", "z", "y", "x", "v"]);
    assert_eq!(words.strings, ["s", "r"]);
}

#[test]
fn fragments_split_into_canonical_tokens() {
    let text = "∧ x' (* a *) =< -1..2 \\union \"a b\") ]_v ELSE WF_v |-> ⟨ == \\* b";
    let found = tokens(text, FILE).unwrap();
    let spelt = each(&found, |token| token.text.clone());
    assert_eq!(spelt, "/\\ x ' <= - 1 .. 2 \\cup \"a b\" ) ]_ v ELSE WF_ v |-> << ==");
    assert_eq!(&text[found[3].span.range()], "=<");
    assert!(tokens("a \"b", FILE).is_err());
}

const PIECES: &str = r#"a a b F 1 "s" ( ) ( ) [ ] { } << >> , , : :: ! . @ ' + - = /\ \/ \in \X ~ [] -> |-> ]_
    >>_ == <- _ WF_ \E \EE IF THEN ELSE LET IN CASE OTHER CHOOSE LAMBDA EXCEPT INSTANCE WITH LOCAL
    CONSTANT THEOREM ASSUME NEW PROVE PROOF BY DEF QED <1> <2>a (* *) " ---- MODULE ==== ∧ ⟨ é"#;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_tokens_give_a_tree_or_an_error_inside_the_text(
        pieces in prop::collection::vec(
            prop::sample::select(PIECES.split_whitespace().chain(["\n"]).collect::<Vec<_>>()),
            0..8,
        ),
    ) {
        let soup = pieces.join(" ");
        let bodies = ["", "A == /\\ ", "A == F(a) ", "THEOREM a "];
        for text in bodies.map(|start| in_module(&format!("{start}{soup}"))) {
            let error = parse_file(&text, FILE).err();
            prop_assert!(error.is_none_or(|error| text.get(error.span.range()).is_some()));
        }
        let text = format!("CONSTANT a = {soup}");
        let error = parse_config(&text, FILE).err();
        prop_assert!(error.is_none_or(|error| text.get(error.span.range()).is_some()));
        if let Ok(parsed) = parse_expression(&soup, FILE) {
            let all = tokens(&soup, FILE).unwrap();
            prop_assert_eq!(parsed.expr.span, all[0].span.to(all[all.len() - 1].span));
        }
    }
}
