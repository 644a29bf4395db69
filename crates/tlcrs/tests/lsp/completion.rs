//! What is offered at the cursor.

use crate::client::{Client, column};
use crate::{COUNTER, LOCK};

#[track_caller]
fn offers(client: &mut Client, name: &str, marked: &str, wanted: &[&str], unwanted: &[&str]) {
    let labels = column(&client.ask("completion", name, marked), "label");
    let has = |label: &&str| labels.iter().any(|offered| offered == label);
    assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "at `{marked}`: {labels:?}");
}

#[test]
fn names_are_those_in_scope() {
    let mut client = Client::new(&COUNTER);
    offers(
        &mut client,
        "Counter.tla",
        "count + b|y",
        &["by", "count", "Values", "Nat", "UNCHANGED"],
        &["Reset", "Len"],
    );
    offers(&mut client, "Counter.tla", "\\/ |Reset", &["Reset", "Up"], &["by", "Safe"]);
    offers(&mut client, "Counter.tla", "One mo|re", &[], &["count"]);
    client.replace("Counter.tla", "UNCHANGED flag", "\\E item \\in Values : (item + ");
    offers(&mut client, "Counter.tla", "(item + |", &["item", "by", "flag"], &["Safe"]);
}

#[test]
fn fields_members_and_modules() {
    let text = "---- MODULE Mail ----\nEXTENDS Naturals, \nVARIABLES count, flag\nC == INSTANCE Counter WITH Top <- 1
Kinds == [kind : {1}, sender : {2}]\nA(m) == m.\nB == C!\nD == [load |-> 1]\n====";
    let mut client = Client::new(&[("Mail.tla", text), COUNTER[0]]);
    offers(&mut client, "Mail.tla", "m.|", &["kind", "sender", "load"], &["count", "B"]);
    offers(&mut client, "Mail.tla", "Naturals, |", &["Counter", "Sequences"], &["Mail", "count"]);
    offers(&mut client, "Mail.tla", "C!|", &["Safe", "Up"], &["Kinds", "Top"]);
}

#[test]
fn a_config_has_keywords_and_the_specs_names() {
    let mut client = Client::new(&[COUNTER[1], COUNTER[0]]);
    offers(&mut client, "Counter.cfg", "INVARIANT |", &["Safe", "PROPERTY", "CHECK_DEADLOCK"], &["Up", "count", "Top"]);
    offers(&mut client, "Counter.cfg", "CONSTANT |", &["Top"], &["count"]);
}

#[test]
fn an_algorithm_has_its_own_names() {
    let mut client = Client::new(&LOCK);
    offers(
        &mut client,
        "Lock.tla",
        "turns := |1",
        &["held", "turns", "Free", "Set", "enter", "await"],
        &["value", "Next"],
    );
}
