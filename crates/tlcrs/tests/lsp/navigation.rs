//! Definitions, references, outlines and hovers.

use serde_json::json;

use crate::client::{Client, list};
use crate::{COUNTER, LOCK};

const PAIR: (&str, &str) = (
    "Pair.tla",
    "---- MODULE Pair ----
EXTENDS Naturals, Sequences
VARIABLES count, flag
C(n) == INSTANCE Counter WITH Top <- n
RECURSIVE Sum(_)
Sum(s) == IF s = <<>> THEN 0 ELSE LET first == Head(s) IN first + Sum(Tail(s))
Both == C(2)!Safe /\\ \\A i \\in 1..2 : [count |-> i].count > 0
THEOREM ASSUME NEW k PROVE Sum(k) = Sum(k)
  BY k = k DEF Sum, C!Values
====
",
);

#[test]
fn definitions_are_found_through_instances_and_in_proofs() {
    let mut client = Client::new(&[PAIR, COUNTER[0]]);
    for (marked, found) in [
        ("!|Safe", "Counter.tla:13 Safe"),
        ("|C(2)", "Pair.tla:4 C"),
        ("INSTANCE Coun|ter", "Counter.tla:1 Counter"),
        ("WITH Top|", "Counter.tla:3 Top"),
        ("<- |n", "Pair.tla:4 n"),
        ("+ |Sum", "Pair.tla:6 Sum"),
        ("IN |first", "Pair.tla:6 first"),
        ("|i]", "Pair.tla:7 i"),
        ("DEF |Sum", "Pair.tla:6 Sum"),
        ("BY |k", "Pair.tla:8 k"),
        ("C!|Values", "Counter.tla:5 Values"),
    ] {
        assert_eq!(client.definition("Pair.tla", marked), found, "{marked}");
    }
    assert!(client.ask("definition", "Pair.tla", "].|count").is_null(), "a field is not the variable");
}

#[test]
fn a_built_in_module_can_be_opened() {
    let mut client = Client::new(&[PAIR, COUNTER[0]]);
    let location = client.ask("definition", "Pair.tla", "|Head");
    assert!(client.show(&location).starts_with("Sequences.tla:") && client.show(&location).ends_with(" Head"));
    assert!(client.definition("Pair.tla", "first |+").ends_with(" +"));
    let name = location["uri"].as_str().unwrap().strip_prefix(&client.uri("")).unwrap().to_owned();
    client.open(&name);
    assert!(client.problems(&name).is_empty());
    assert!(client.definition(&name, "INSTANCE |Naturals").starts_with("Naturals.tla:1"));
}

#[test]
fn configs_and_mutations_lead_to_their_spec() {
    let mutation = ("over.mutation", "property: Safe\n@@ Up\n- count + by <= Top\n");
    let marked = format!("\u{FEFF}{}", COUNTER[0].1);
    let mut client = Client::new(&[COUNTER[1], ("Counter.tla", &marked), mutation]);
    assert_eq!(client.definition("Counter.cfg", "|Top"), "Counter.tla:3 Top");
    assert_eq!(client.definition("Counter.cfg", "INVARIANT Sa|fe"), "Counter.tla:13 Safe");
    client.open(mutation.0);
    assert_eq!(client.definition(mutation.0, "@@ |Up"), "Counter.tla:8 Up");
    assert_eq!(client.definition(mutation.0, "|by"), "Counter.tla:8 by");
    client.replace("Counter.cfg", "Top = 3", "Top = {Init}");
    assert!(client.ask("definition", "Counter.cfg", "{|Init").is_null(), "it is a model value");
}

#[test]
fn a_byte_order_mark_in_a_closed_file_takes_no_column() {
    let mut client = Client::new(&[PAIR, ("Counter.tla", &format!("\u{FEFF}{}", COUNTER[0].1))]);
    assert_eq!(client.definition("Pair.tla", "INSTANCE |Counter"), "Counter.tla:1 Counter");
}

#[test]
fn references_are_sought_in_closed_files_too() {
    let other = ("other/Counter.tla", COUNTER[0].1);
    let mut client = Client::new(&[COUNTER[0], COUNTER[1], PAIR, other]);
    let mut params = client.at("Counter.tla", "|Safe");
    params["context"] = json!({ "includeDeclaration": false });
    let found = client.request("textDocument/references", params).unwrap();
    assert_eq!(
        Vec::from_iter(list(&found).iter().map(|it| client.show(it))),
        ["Counter.cfg:4 Safe", "Pair.tla:7 Safe"]
    );
    assert_eq!(list(&client.ask("documentHighlight", "Counter.tla", "Up(|by")).len(), 3);
}

#[test]
fn an_algorithms_names_lead_to_the_algorithm() {
    let mut client = Client::new(&LOCK);
    for is_translated in [false, true] {
        for (marked, found) in [
            ("Alone == |inside", "Lock.tla:5 inside"),
            ("await |Free", "Lock.tla:6 Free"),
            ("|Set(held", "Lock.tla:7 Set"),
            ("Set(|held", "Lock.tla:4 held"),
            (":= |value", "Lock.tla:7 value"),
            ("|turns := 1", "Lock.tla:9 turns"),
            ("goto |enter", "Lock.tla:11 enter"),
        ] {
            assert_eq!(client.definition("Lock.tla", marked), found, "{marked}");
        }
        if !is_translated {
            assert_eq!(client.outline("Lock.tla"), "Lock(Lock(held inside Free Set Worker(turns enter leave)) Alone)");
            let write = client.ask_about("codeAction", "Lock.tla");
            client.apply_to_all(&write[0]["edit"]);
        }
    }
    assert_eq!(client.definition("Lock.tla", "\\/ |leave(self)"), "Lock.tla:14 leave");
}

#[test]
fn a_half_typed_module_keeps_its_outline_and_navigation() {
    let mut client = Client::new(&COUNTER);
    let whole = "Counter(Top count flag Values Init Up Reset Next Safe)";
    assert_eq!(client.outline("Counter.tla"), whole);
    client.replace("Counter.tla", "UNCHANGED flag", "\\E k \\in (Values : k + by");
    client.replace("Counter.tla", "count, flag", "count, flag,");
    client.replace("Counter.tla", "====", "");
    assert_eq!(client.outline("Counter.tla"), whole);
    for (marked, line) in
        [("|Up(1)", "8 Up"), ("(|Values", "5 Values"), ("k + |by", "8 by"), (": |k", "10 k"), ("~|flag", "4 flag")]
    {
        assert_eq!(client.definition("Counter.tla", marked), format!("Counter.tla:{line}"));
    }
}

#[test]
fn so_does_a_half_typed_algorithm() {
    let mut client = Client::new(&LOCK);
    client.replace("Lock.tla", "turns := 1;", "if (turns <");
    assert_eq!(client.outline("Lock.tla"), "Lock(Lock held inside Free Set Worker turns enter leave Alone)");
    assert_eq!(client.definition("Lock.tla", "if (|turns"), "Lock.tla:9 turns");
    assert_eq!(client.definition("Lock.tla", "Alone == |inside"), "Lock.tla:5 inside");
}

fn hover(client: &mut Client, name: &str, marked: &str) -> String {
    client.ask("hover", name, marked)["contents"]["value"].as_str().unwrap().to_owned()
}

#[test]
fn a_hover_has_the_signature_the_level_the_comment_and_the_value() {
    let mut client = Client::new(&[COUNTER[0], COUNTER[1], LOCK[0]]);
    let mut hovers = Vec::from_iter(
        ["|Up(1)", "0..|Top", "\\in |Values", "count |+ by"].map(|it| hover(&mut client, "Counter.tla", it)),
    );
    client.replace("Counter.tla", "Values ==", "Large == 2 * 2\nValues ==");
    client.replace("Counter.cfg", "Top = 3", "Top <- Large");
    hovers.push(hover(&mut client, "Counter.cfg", "|Top"));
    client.open("Lock.tla");
    hovers.push(hover(&mut client, "Lock.tla", "~|held"));
    insta::assert_snapshot!("hovers", hovers.join("\n----\n"));
}

#[test]
fn a_value_that_takes_too_long_is_left_out() {
    let mut client = Client::new(&COUNTER);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "budgetMs": 100 } }));
    client.replace("Counter.tla", "0..Top", "{\\A a, b, c \\in 1..100000 : a + b + c > Top - 9}");
    let text = hover(&mut client, "Counter.tla", "|Values");
    assert!(text.contains("constant level") && !text.contains("Under"), "{text}");
}
