//! Configs, alone and inside a module's file.

use insta::assert_snapshot;
use tlcrs_syntax::config::{Binding, Entry, Value, ValueKind};
use tlcrs_syntax::{parse_config, parse_embedded_config};

use crate::sexpr::{each, names};
use crate::{FILE, located, table};

fn value(shown: &Value) -> String {
    match &shown.kind {
        ValueKind::Set(items) => format!("(set {})", each(items, value)),
        ValueKind::Tuple(items) => format!("(tuple {})", each(items, value)),
        ValueKind::Record(fields) => {
            format!("(record {})", each(fields, |(name, item)| format!("{} {}", name.text, value(item))))
        }
        simple => format!("{simple:?}"),
    }
}

fn entry(entry: &Entry) -> String {
    let right = match &entry.binding {
        Binding::Value(right) => value(right),
        Binding::Definition(name) => format!("<- {}", name.text),
    };
    let (args, module) = (each(&entry.args, value), names(entry.module.as_slice()));
    format!("({} ({args}) [{module}] {right})", entry.name.text)
}

#[test]
fn sections_accumulate_in_any_order() {
    let text = "\u{feff}INVARIANT A (* x *) B\r\nNEXT N PROPERTIES INIT I \\* y\r\nINVARIANTS C \
                CHECK_DEADLOCK FALSE PROPERTY P ACTION_CONSTRAINTS D CONSTRAINT INITIAL";
    let config = parse_config(text, FILE).unwrap();
    let lists = [&config.invariants, &config.properties, &config.action_constraints, &config.constraints];
    assert_eq!(lists.map(|list| names(list)), ["A B C", "P", "D", "INITIAL"]);
    assert_eq!(&text[config.init.unwrap().span.range()], "I");
    assert_eq!((config.check_deadlock, config.specification), (Some(false), None));
}

#[test]
fn constants() {
    let texts = [
        r#"CONSTANTS N = 3 M = -1 R = -2..5 S = {a, 1b, "x\n", TRUE, {}}"#,
        "CONSTANT T = <<1, <<>>>> R = [a |-> 1, b |-> m]",
        r"CONSTANT Nat <- Few F(1, a) = 2 B <- [Inner] C D = [Inner] 1 I!K <- L \union <- U",
    ];
    assert_snapshot!(table(&texts, |text| each(&parse_config(text, FILE).unwrap().constants, entry)));
}

#[test]
fn broken_configs() {
    let texts = [
        "SPECIFICATON Spec",
        "CONSTANT N = 1\nInvariant Safe",
        "INVARIANTS A, B",
        "CONSTANTS A = 1, B = 2",
        "CONSTANT N == 1",
        "CONSTANT N =\nINIT Init",
        "CONSTANT S = {a b}",
        "CONSTANT N = 99999999999999999999",
        "CONSTANT R = [a |-> 1, a |-> 2]",
        "INVARIANT x < 1",
        "INIT A INIT B",
        "INIT NEXT Next",
        "CHECK_DEADLOCK no",
    ];
    assert_snapshot!(table(&texts, |text| located(text, &parse_config(text, FILE).unwrap_err())));
}

#[test]
fn a_block_in_a_module_file_is_found_by_name() {
    let text = "---- CONFIG MM ----\nINIT A\n====\n---- MODULE M ----\n====\n\
                ----- CONFIG M -----\nINIT B \\* ====\nNEXT C\n======\nnotes";
    let config = parse_embedded_config(text, FILE, "M").unwrap().unwrap();
    assert_eq!(&text[config.init.unwrap().span.range()], "B");
    assert_eq!(config.next.unwrap().text, "C");
    assert_eq!(parse_embedded_config(text, FILE, "N"), Ok(None));
}
