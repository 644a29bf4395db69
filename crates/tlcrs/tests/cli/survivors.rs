//! The survivors of `tlcrs mutate --auto`: their witnesses, and the baseline that accepts them.

use serde_json::Value as Json;

use crate::Folder;

const TANK: &str = include_str!("specs/Tank.tla");
const CHECK: &str = "mutate Tank --auto --baseline accepted";

fn tank(properties: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("Tank.tla", TANK);
    folder.write("Tank.cfg", format!("CONSTANT Top = 3 SPECIFICATION Spec {properties}"));
    folder
}

fn accepted() -> Folder {
    let folder = tank("INVARIANTS Bounded Safe");
    folder.run(&format!("{CHECK} --update-baseline --why known")).ends(0, "Wrote accepted");
    folder
}

fn report(folder: &Folder, line: &str) -> Json {
    serde_json::from_str(&folder.run(&format!("{line} --json -")).stdout).unwrap()
}

#[test]
fn survivors_are_ranked_and_have_witnesses() {
    let run = tank("INVARIANTS Bounded Safe").run("mutate Tank --auto");
    let start = run.ends(0, "survived").stdout.find("Survivors with new behaviour").unwrap();
    insta::assert_snapshot!(run.stdout[start..run.stdout.find("property  kills").unwrap()]);
}

#[test]
fn under_a_symmetry_a_witness_ends_in_the_state_that_its_step_makes() {
    let folder = Folder::new("");
    let body = "EXTENDS TLC\nCONSTANT P\nVARIABLE on\nSym == Permutations(P)\nInit == on = {}
Take(p) == on = {} /\\ on' = {p}
Pass(p) == on = P /\\ on # {} /\\ on' = {}
Swap(p) == FALSE /\\ on = P /\\ on' = on \\ {p}
Add(p) == on # {} /\\ on' = on \\cup {p}
Next == \\E p \\in P : Take(p) \\/ Pass(p) \\/ Swap(p) \\/ Add(p)\nOk == on \\subseteq P";
    folder.write("S.tla", format!("---- MODULE S ----\n{body}\n====\n"));
    folder.write("S.cfg", "CONSTANT P = {a, b} INIT Init NEXT Next INVARIANT Ok SYMMETRY Sym");
    let report = report(&folder, "mutate S --auto");
    let is_swap = |it: &&Json| it["definition"] == "Swap" && it["operator"] == "flip-boolean";
    let states =
        report["mutants"].as_array().unwrap().iter().find(is_swap).unwrap()["witness"]["states"].as_array().unwrap();
    assert_eq!(Vec::from_iter(states.iter().map(|state| &state["tla"]["on"])), ["{}", "{a}", "{a, b}", "{b}"]);
}

#[test]
fn a_baseline_fails_a_run_on_new_survivors_only() {
    let folder = accepted();
    folder.run(CHECK).ends(0, "Baseline: 0 new");
    folder.run(&format!("{CHECK} --shard 2/2")).ends(0, "accepted.");
    folder.write("Tank.tla", TANK.replace("/\\ level' = 0", "/\\ level > 1\n    /\\ level' = 0"));
    let run = folder.run(&format!("{CHECK} --junit out.xml"));
    run.ends(20, "New survivors, which the baseline does not accept").ends(20, "drop the guard `level > 1`");
    assert!(folder.read("out.xml").contains("new survivor"));
}

#[test]
fn an_entry_outlasts_changes_of_layout_and_of_its_neighbours() {
    let folder = accepted();
    let moved = TANK
        .replace("Full ==", "\\* Some\n\\* lines\nFull ==")
        .replace("Init == level = 0 /\\ valve = \"shut\"", "Init ==\n    level = 0\n        \\land valve = \"shut\"")
        .replace(
            "/\\ valve = \"shut\"\n    /\\ level' = 0",
            "/\\ valve =\n         \"shut\" \\* why\n    /\\ level' = 0",
        );
    assert_ne!(moved, TANK);
    folder.write("Tank.tla", moved);
    folder.write("accepted", format!("\u{FEFF}{}", folder.read("accepted").replace('\n', " \r\n")));
    assert!(!folder.run(CHECK).ends(0, "Baseline: 0 new").stdout.contains("no longer needed"));
}

#[test]
fn an_update_keeps_reasons_and_comments_and_drops_what_is_killed() {
    let folder = accepted();
    let edited = folder.read("accepted").replacen("@@ Init\nwhy: known", "# ask again\n@@ Init\nwhy: one\nwhy: two", 1);
    folder.write("accepted", &edited);
    folder.run(&format!("{CHECK} --update-baseline")).ends(0, "0 new");
    assert_eq!(folder.read("accepted"), edited);
    folder.write("Tank.cfg", folder.read("Tank.cfg") + " PROPERTY Fills");
    folder.run(CHECK).ends(0, "now killed or gone");
    folder.run(&format!("{CHECK} --update-baseline"));
    insta::assert_snapshot!(folder.read("accepted"));
}

#[test]
fn what_was_accepted_as_harmless_is_new_once_it_adds_behaviour() {
    let folder = accepted();
    folder.write("accepted", folder.read("accepted").replacen("adds-behaviour", "same-graph", 1));
    assert_eq!(report(&folder, CHECK)["baseline"]["new"].as_array().unwrap().len(), 1);
}

#[test]
fn a_baseline_that_cannot_be_trusted_is_refused_and_kept() {
    let folder = accepted();
    let good = folder.read("accepted");
    folder.run("mutate Tank --auto --baseline none").ends(255, "no such baseline");
    folder.run(&format!("{CHECK} --json accepted")).ends(255, "would overwrite");
    folder.run("mutate Tank --auto --baseline Tank.cfg --update-baseline").ends(255, "line 1: a baseline starts with");
    folder.write("Tank.cfg", folder.read("Tank.cfg") + " Low");
    folder.run(&format!("{CHECK} --update-baseline")).ends(20, "Control failed");
    assert_eq!(folder.read("accepted"), good);
    for (text, problem) in [
        ("version: 2", "line 1: this tlcrs reads version 1"),
        ("version: 1\n- x", "line 2: an entry starts with"),
        ("version: 1\n\n@@ Fill\nwhy: none", "line 3: `@@ Fill` has no `-` line"),
        ("version: 1\n@@ Fill\neffect: some\n- x", "line 3: the effects are"),
    ] {
        folder.write("accepted", text);
        folder.run(CHECK).ends(255, problem);
    }
}
