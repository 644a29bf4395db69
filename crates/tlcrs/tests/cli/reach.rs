//! `--reach`, and the witnesses of `_POSSIBLE`.

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

fn reach(folder: &Folder, expression: &str) -> CommandOutput {
    CommandOutput::of(folder.command(PROGRAM).args(["Ballot", "-nowarning", "--reach", expression]))
}

#[test]
fn a_state_gets_a_shortest_witness_and_nothing_else_is_checked() {
    let folder = Folder::ballot("INVARIANT Open");
    let run = reach(&folder, "phase = \"done\"");
    run.ends(0, "`phase = \"done\"` is reachable in 6 steps.").ends(0, "State 7: <Next line 19");
    assert!(!run.stdout.contains("Error") && !run.stdout.contains(SUCCESS));
    reach(&folder, "votes = {}").ends(0, "it holds in an initial state");
    let traces = ["1", "3"].map(|workers| folder.run(&format!("Ballot --reach Done -workers {workers}")));
    assert_eq!(traces[0].result(), traces[1].result());
}

#[test]
fn a_step_may_change_nothing_or_lead_to_a_known_state() {
    let folder = Folder::ballot("");
    folder.run("Ballot --reach Counts --explain").ends(0, "State 3: OnVote([late |-> FALSE, from |-> a])");
    reach(&folder, "UNCHANGED vars").ends(0, "is reachable in 2 steps");
    reach(&folder, "\\E m \\in msgs : OnLate(m)").ends(20, "is not reachable.");
}

#[test]
fn what_a_constraint_cuts_is_not_reached() {
    let expression = "Cardinality(msgs) = 3";
    reach(&Folder::ballot(""), expression).ends(0, "is reachable in 3 steps");
    let folder = Folder::ballot("CONSTRAINT Few");
    reach(&folder, expression).ends(20, "is not reachable within the constraints");
    reach(&folder, "Cardinality(msgs') = 3").ends(20, "is not reachable within the constraints");
}

#[test]
fn symmetry_hides_no_witness() {
    let definitions = "CONSTANTS N, b\nVARIABLE s\nInit == s = {}\nNext == \\E n \\in N : s' = s \\cup {n}\n\
        Swaps == Permutations(N)\nOnlyB == s = {b}";
    Folder::module(definitions, "CONSTANTS N = {a, b} b = b SYMMETRY Swaps")
        .run("M --reach OnlyB")
        .ends(0, "in 1 step.");
}

#[test]
fn an_unfinished_search_gives_no_answer_and_leaves_no_checkpoint() {
    let folder = Folder::ballot("");
    folder.run("Ballot --reach Done --max-depth 3 -metadir saved").ends(30, "has not been reached");
    assert!(!folder.run("Ballot -recover saved").stdout.contains("Recovery completed"));
    folder.run("Ballot --reach FALSE -simulate num=5").ends(30, "has not been reached");
}

#[test]
fn each_of_several_questions_is_answered_in_the_reports() {
    let folder = Folder::ballot("");
    folder.run("Ballot --reach Done --reach FALSE --json r.json --html r.html").ends(20, "`Done` is reachable");
    let report = folder.json("r.json");
    let answers = Vec::from_iter(report["witnesses"].as_array().unwrap().iter().map(|it| it["reachable"].as_bool()));
    assert_eq!((answers, &report["exit_code"]), (vec![Some(true), Some(false)], &20.into()));
    assert!(folder.read("r.html").contains("Done is reachable in 6 steps"));
    folder.run("Ballot --reach Done --itf r.itf").ends(0, "");
    assert_eq!(folder.json("r.itf")["states"].as_array().unwrap().len(), 7);
}

#[test]
fn a_bad_question_is_an_error() {
    let folder = Folder::ballot("");
    reach(&folder, "<>Done").ends(151, "is a temporal formula");
    reach(&folder, "Dine").ends(150, "`Dine` is not defined");
    let run = reach(&folder, "votes + 1");
    assert!(run.code >= 75 && !run.stdout.contains("reachable"), "{}", run.transcript());
}

#[test]
fn possible_predicates_show_their_witnesses_beside_tlcs_lines() {
    let folder = Folder::ballot("INVARIANT Counted _POSSIBLE Done Counts");
    let run = folder.run("Ballot");
    run.ends(0, SUCCESS).ends(0, "`Done` is reachable in 6 steps").ends(0, "`Counts` is reachable in 2 steps");
    assert!(!run.stdout.contains("State 1"));
    assert!(folder.run("Ballot --explain").stdout.contains("State 3: OnVote("));
}
