//! A step is named by the innermost operator that makes it.

use crate::Folder;

const VOTE: &str = "OnVote([late |-> FALSE, from |-> a])";

/// The labels of the edges of a module's graph, each once.
fn names(definitions: &str) -> Vec<String> {
    let folder = Folder::module(definitions, "");
    folder.run("M -dump dot,actionlabels graph").ends(0, "");
    let graph = folder.read("graph.dot");
    let label =
        |line: &str| Some(line.split_once(" -> ")?.1.split_once("[label=\"")?.1.strip_suffix("\"];")?.to_owned());
    std::collections::BTreeSet::from_iter(graph.lines().filter_map(label)).into_iter().collect()
}

#[test]
fn every_report_names_the_handler_and_piped_lines_do_not() {
    let folder = Folder::ballot("INVARIANT Open");
    let piped = folder.run("Ballot --json r.json --html r.html");
    piped.ends(12, "<Next line 19, col 12 to line 19, col 49 of module Ballot>");
    assert!(!piped.stdout.contains("OnVote"));
    let report = folder.json("r.json");
    let actions = report["trace"]["states"].as_array().unwrap().iter().map(|state| &state["action"]);
    let action = actions.into_iter().find(|action| action["innermost"]["call"] == VOTE).unwrap();
    assert_eq!((&action["name"], &action["innermost"]["name"]), (&"Next".into(), &"OnVote".into()));
    assert_eq!(action["innermost"]["arguments"][0]["name"], "m");
    assert!(folder.read("r.html").contains(&VOTE.replace('>', "&gt;")));
    folder.run("Ballot --explain").ends(12, VOTE);
    folder.run("Ballot --itf r.itf").ends(12, "");
    assert!(folder.read("r.itf").contains(VOTE));
    folder.run("Ballot -dump dot,actionlabels,colorize graph").ends(12, "");
    assert!(folder.read("graph.dot").contains(VOTE) && folder.read("graph.dot").contains("\"OnVote\" [label="));
}

#[test]
fn handlers_are_found_behind_guards_arms_and_other_conjuncts() {
    let handlers =
        "VARIABLES s, x\nInit == s = {1, 2} /\\ x = 0\nOne(m) == m = 1 /\\ x' = 1\nTwo(m) == m = 2 /\\ x' = 2\n";
    for receive in [
        "\\E m \\in s : m > 0 /\\ (One(m) \\/ Two(m)) /\\ UNCHANGED s",
        "\\E m \\in s : s' = s \\ {m} /\\ IF m = 1 THEN One(m) ELSE Two(m)",
        "\\E m \\in s : LET k == m + 0 IN (CASE k = 1 -> One(k) [] OTHER -> Two(k)) /\\ s' = s",
    ] {
        assert_eq!(
            names(&format!("{handlers}Receive == {receive}\nNext == Receive")),
            ["One(1)", "Two(2)"],
            "{receive}"
        );
    }
}

#[test]
fn a_helper_does_not_name_the_action_that_uses_it() {
    let definitions = "VARIABLE pc\nInit == pc = 0\nGoto(to) == pc' = to\nStay == UNCHANGED pc\n\
        Enter == pc = 0 /\\ Goto(1)\nLeave == IF pc = 1 THEN Goto(2) ELSE Stay\nNext == Enter \\/ Leave";
    assert_eq!(names(definitions), ["Enter", "Leave"]);
}

#[test]
fn an_argument_that_depends_on_the_state_has_its_value() {
    let definitions = "VARIABLE x\nInit == x = 0\nSet(v) == v < 3 /\\ x' = v\nNext == \\E v \\in {x} : Set(v + 1)";
    assert_eq!(names(definitions), ["Set(1)", "Set(2)"]);
}

#[test]
fn naming_repeats_no_effect() {
    let definitions = "VARIABLE x\nInit == x = 0 /\\ TLCSet(1, 0)\n\
        Go(v) == v < 2 /\\ PrintT(\"go\") /\\ TLCSet(1, TLCGet(1) + 1) /\\ x' = v + 1\n\
        Next == \\E v \\in {x} : Go(v)\nTwice == TLCGet(1) = 2";
    let run = Folder::module(definitions, "POSTCONDITION Twice").run("M -coverage 1 --stats");
    assert_eq!(run.ends(0, "Go(v)").stdout.matches("\"go\"").count(), 2);
}
