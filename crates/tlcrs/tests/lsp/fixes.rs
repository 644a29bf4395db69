//! Quick fixes and formatting.

use crate::client::{Client, column, list};
use crate::{COUNTER, LOCK};

/// Applies a fix, which must leave the file without problems.
#[track_caller]
fn fix(client: &mut Client, name: &str, title: &str) -> String {
    let actions = client.ask_about("codeAction", name);
    let action = list(&actions).into_iter().find(|action| action["title"] == title);
    client.apply_to_all(&action.unwrap_or_else(|| panic!("there are only {:?}", column(&actions, "title")))["edit"]);
    assert_eq!(client.problems(name), [""; 0], "in\n{}", client.text(name));
    client.text(name)
}

#[test]
fn a_missing_extends() {
    let mut client = Client::new(&[COUNTER[0], ("User.tla", "---- MODULE User ----\r\nX == Values\r\n====")]);
    client.replace("Counter.tla", "count < 9", "Len(<<>>) < 9");
    assert!(fix(&mut client, "Counter.tla", "Add Sequences to EXTENDS").contains("EXTENDS Naturals, Sequences\n"));
    client.open("User.tla");
    assert!(fix(&mut client, "User.tla", "Add Counter to EXTENDS").contains("----\r\nEXTENDS Counter\r\nX"));
}

#[test]
fn a_misspelt_name() {
    let mut client = Client::new(&COUNTER);
    client.replace("Counter.tla", "count < 9", "Vales = {} \\/ /\\ TRUE\n                         /\\ TRUE");
    let text = fix(&mut client, "Counter.tla", "Change `Vales` to `Values`");
    assert!(text.contains("        /\\ Values = {} \\/ /\\ TRUE\n                          /\\ TRUE"), "{text}");
    client.replace("Counter.cfg", "INIT Init", "INIT Inti");
    fix(&mut client, "Counter.cfg", "Change `Inti` to `Init`");
}

#[test]
fn a_variable_missing_from_unchanged() {
    for (step, mended) in [
        ("x' = 1 /\\ UNCHANGED y", "x' = 1 /\\ UNCHANGED <<y, z>>"),
        ("UNCHANGED <<x, y>>", "UNCHANGED <<x, y, z>>"),
        ("x' = 1 /\\ y' = 1", "x' = 1 /\\ y' = 1 /\\ UNCHANGED z"),
        ("/\\ x' = 1\n     /\\ y' = 1 \\* why", "/\\ x' = 1\n     /\\ y' = 1 \\* why\n     /\\ UNCHANGED z"),
        ("x' = 1 /\\ y' = IF x = 0 THEN 1 ELSE 2", "(x' = 1 /\\ y' = IF x = 0 THEN 1 ELSE 2) /\\ UNCHANGED z"),
        (
            "x' = 1 /\\ IF x = 0 THEN y' = 1 ELSE y' = 2 /\\ z' = 2",
            "x' = 1 /\\ IF x = 0 THEN y' = 1 /\\ UNCHANGED z ELSE",
        ),
        ("\\E v \\in {1} : x' = v /\\ y' = v", "\\E v \\in {1} : x' = v /\\ y' = v /\\ UNCHANGED z"),
    ] {
        let text =
            format!("---- MODULE M ----\nVARIABLES x, y, z\nA == {step}\nNext == A \\/ UNCHANGED <<x, y, z>>\n====");
        let mut client = Client::new(&[("M.tla", &text)]);
        assert!(client.problems("M.tla")[0].ends_with("this step says nothing of `z'`"));
        let text = fix(&mut client, "M.tla", "Add z to UNCHANGED");
        assert!(text.contains(mended), "{text}");
    }
}

#[test]
fn a_variable_that_is_given_its_value_elsewhere_is_not_missing() {
    let text = "---- MODULE M ----\nVARIABLES x, y\nSet(v, to) == v' = to\nA == x' = 1\nrest == <<y>>
Next == (A /\\ UNCHANGED rest) \\/ (Set(x, 1) /\\ Set(y, 2)) \\/ (y' = 1 /\\ (A \\/ x' = 2)) \\/ FALSE\n====";
    assert_eq!(Client::new(&[("M.tla", text)]).problems("M.tla"), [""; 0]);
}

#[test]
fn a_stale_translation() {
    let mut client = Client::new(&LOCK);
    fix(&mut client, "Lock.tla", "Write the translation of the algorithm");
    client.replace("Lock.tla", "turns := 1", "turns := 7");
    assert!(client.problems("Lock.tla")[0].contains("stale"));
    assert!(fix(&mut client, "Lock.tla", "Update the stale translation").contains("![self] = 7]"));
}

#[test]
fn formatting_is_that_of_fmt() {
    let text = "---- MODULE M ----\r\nA   ==   ∀ x ∈ {1,2}:x=x\r\n====";
    let mut client = Client::new(&[("M.tla", text)]);
    let edits = client.ask_about("formatting", "M.tla");
    client.apply("M.tla", &edits);
    assert_eq!(client.text("M.tla"), tlcrs_fmt::format(text).unwrap());
    assert_ne!(client.text("M.tla"), text);
    client.replace("M.tla", "∀", "(");
    assert!(client.ask_about("formatting", "M.tla").is_null());
}

#[test]
fn a_warning_can_be_mended_or_allowed() {
    for choice in [0, 1] {
        let mut client = Client::new(&[COUNTER[1], COUNTER[0]]);
        client.replace("Counter.cfg", "INVARIANT", "PROPERTY");
        let title = column(&client.ask_about("codeAction", "Counter.cfg"), "title").remove(choice);
        let text = fix(&mut client, "Counter.cfg", &title);
        assert!(text.contains(["INVARIANT Safe", "\\* allow: initial-only-property\nPROPERTY"][choice]), "{text}");
    }
}
