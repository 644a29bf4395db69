//! All the errors of a text, and what is left of its tree.

use insta::assert_snapshot;
use proptest::prelude::*;
use tlcrs_syntax::ast::UnitKind;
use tlcrs_syntax::{MAX_SYNTAX_ERRORS, config_errors, parse_config, parse_file, parse_file_recovering};

use crate::{FILE, in_module, located, table};

fn recovered(text: &str) -> String {
    let recovered = parse_file_recovering(text, FILE);
    let units = recovered.file.iter().flat_map(|file| &file.main.units);
    let kept = units.map(|unit| match &unit.kind {
        UnitKind::Definition(definition) => &*definition.name.text,
        _ => text[unit.span.range()].split(' ').next().unwrap(),
    });
    let skipped = recovered.skipped.iter().flat_map(|unit| &unit.names).map(|name| &*name.text);
    let errors: String = recovered.errors.iter().map(|error| format!("\n  {}", located(text, error))).collect();
    format!("kept {:?}, skipped {:?}{errors}", kept.collect::<Vec<_>>(), skipped.collect::<Vec<_>>())
}

#[test]
fn modules() {
    let bodies = [
        "VARIABLE x\nA == (1\nB == 2\nC == IF x THEN 1\nD == 4",
        "A == x +\nB == 3",
        "A ==\nB ==\nC == 1",
        "Init = 0\nNext = 1\nNe\nOk == 1",
        "A == LET a == 1\n         b == (\n         c == 3\n     IN a\nB == 1 1",
        "A == LET a == 1\nB == 2\nC == )",
        "A ==\nLET\na == )\nb == 2\nIN a\nB == 1",
        "A == LET a == 1\nb == 2\nc == 3\nIN a\nB == )",
        "VARIABLES x, y,\nCONSTANT N\nA == a = b = c\nB == \"open\nC == \"\\d\"",
        "EXTENDS Naturals\n  A == (\n  B == 1\n\n    C == ]",
        "THEOREM T ==\nASSUME a PROVE b\n<1> DEFINE f == 1\n           g == 2\n<1> QED\nA == }",
        "A == )\n---- MODULE Inner ----\nB == 1\n====\nC == ]",
        "A == ) (* not\nB == a unit *)\nLOCAL\nC == (* open",
    ];
    assert_snapshot!(table(&bodies, |body| recovered(&in_module(body))));
}

#[test]
fn broken_ends() {
    let texts = ["A == 1", "---- MODULE M\nA == )\nB == 1", "---- MODULE M ----\nA == 1\nB == 1 +"];
    assert_snapshot!(table(&texts, recovered));
}

#[test]
fn configs() {
    let texts = [
        "CONSTANTS\n  A == 1\n  B = {1, 2\n  C = 3\n  D <-\nINIT Init\nINVARIANTS A, B\nINIT Again",
        "SPECIFICATON Spec\nCONSTANT N =\nCHECK_DEADLOCK no",
        "CONSTANT N = 1\nInvariant Safe\nPROPERTY\n  Next\n  x < 1",
        "// the model\nINIT: Init\nCONSTANT N = 1;\nINVARIANT Safe # for now",
    ];
    let all = |text: &str| config_errors(text, FILE).iter().map(|error| located(text, error)).collect::<Vec<_>>();
    assert_snapshot!(table(&texts, |text| all(text).join("\n  ")));
}

#[test]
fn habits_of_other_languages() {
    let bodies = [
        "A == x = 1 && y = 2",
        "A == x = 1 ||\n     y = 2",
        "A == x != y\nB == f[x] != 1\nC == s !== <<>>\nD == x <> 1",
        "// the first state\nA == 1 // don't \"quote\nB == 2 /* two */\n# and so on\nC == 3",
        "A == [a -> 1, b -> 2]\nB == [a |-> 1, b -> 2]\nC == [a = 1, b = 2]\nD == {a: 1, b: 2}",
        "A == p -> q\nB == [1, 2]\nC == s = []\nD == 'one'",
        "A == IF x == 1 THEN 1 ELSE 2\nB == /\\ x' == 1\nC == {x \\in S : x.a == 1}",
        "A == x = 1;\nB == x += 1\nC == x ? 1 : 2",
        "A == if x then 1 else 2\nB == p and q\nC == not p\nD == x in S",
        "a && b == a\nA == x = 1 && y = 2",
        "A == [S -> T] = [f EXCEPT ![a] = 1, ![b] = f[1, 2]] )",
    ];
    assert_snapshot!(table(&bodies, |body| recovered(&in_module(body))));
}

#[test]
fn the_errors_are_bounded() {
    let text = in_module(&"A == (\n".repeat(1000));
    assert_eq!(parse_file_recovering(&text, FILE).errors.len(), MAX_SYNTAX_ERRORS);
}

fn soup(words: &'static str) -> impl Strategy<Value = String> {
    let words: Vec<_> = words.split(' ').collect();
    prop::collection::vec(prop::sample::select(words), 0..30).prop_map(|words| words.join(" ").replace("\n ", "\n"))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_module_has_errors_just_when_it_is_refused(
        body in soup("\nA== \nB(x)== \n x 1 + ( ) LET IN [ ] { -> , ! = // /\\ \" (* *) é \n==== \n---- MODULE \nVARIABLE \nTHEOREM \r"),
    ) {
        let text = in_module(&body);
        let errors = parse_file_recovering(&text, FILE).errors;
        prop_assert_eq!(errors.is_empty(), parse_file(&text, FILE).is_ok());
        prop_assert!(errors.iter().all(|error| text.get(error.span.range()).is_some()));
    }

    #[test]
    fn a_config_has_errors_just_when_it_is_refused(text in soup("\nINIT \nCONSTANT \nN = <- 1 { } , x \" (* é")) {
        prop_assert_eq!(config_errors(&text, FILE).is_empty(), parse_config(&text, FILE).is_ok());
    }
}
