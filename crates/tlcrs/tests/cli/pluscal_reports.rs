//! Errors, traces, deadlocks and coverage in the terms of a PlusCal algorithm.

use serde_json::{Value, json};

use crate::{Folder, SUCCESS};

const SPEC: &str = "SPECIFICATION Spec\nCONSTANT defaultInitValue = defaultInitValue\n";

fn folder(name: &str, text: &str, config: &str) -> Folder {
    let folder = Folder::new("");
    folder.write(&format!("{name}.tla"), text);
    folder.write(&format!("{name}.cfg"), format!("{SPEC}{config}"));
    folder
}

fn bank(config: &str) -> Folder {
    folder("Bank", include_str!("specs/Bank.tla"), config)
}

fn factorial(config: &str) -> Folder {
    folder("Factorial", include_str!("specs/Factorial.tla"), config)
}

/// Compares the explained run with a snapshot, and requires the same words once the file has its
/// translation. No algorithm here has its translation above it, so its lines stay where they are.
#[track_caller]
fn explained(folder: &Folder, module: &str, snapshot: &str) {
    let run = || folder.run(&format!("{module} --explain -workers 1"));
    let words = |run: &crate::CommandOutput| {
        let is_timed = |line: &&str| ["Starting", "Finished", "Progress"].iter().any(|start| line.starts_with(start));
        let lines: Vec<_> = run.stdout.lines().filter(|line| !is_timed(line)).collect();
        let explanation = lines.iter().take_while(|line| !line.starts_with("Why Small"));
        (run.code, explanation.map(|line| line.to_string()).collect::<Vec<_>>(), run.stderr.clone())
    };
    let in_memory = run();
    in_memory.snapshot(snapshot);
    folder.run(&format!("translate {module}")).ends(0, "Translated");
    assert_eq!(words(&run()), words(&in_memory));
}

#[test]
fn a_deadlock_shows_where_each_process_waits() {
    explained(&bank("CONSTANT Limit = 2"), "Bank", "pluscal_deadlock");
}

#[test]
fn a_failed_assert_shows_its_statement() {
    explained(&bank("CONSTANT Limit = 0"), "Bank", "pluscal_assert");
}

#[test]
fn an_error_in_a_definition_shows_the_statement_that_uses_it() {
    explained(&factorial("CONSTANT Last = 0"), "Factorial", "pluscal_error");
}

#[test]
fn each_frame_of_a_recursion_has_its_own_values() {
    explained(&factorial("CONSTANT Last = 1\nINVARIANT Small"), "Factorial", "pluscal_recursion");
}

#[test]
fn an_error_in_a_macro_names_the_call() {
    let text = include_str!("specs/Bank.tla").replace("held[account] := self", "held[account] := self + account");
    let folder = folder("Bank", &text, "CONSTANT Limit = 2");
    let run = folder.run("Bank");
    assert!(run.stderr.contains("at label first of procedure Move, in the macro called on line 16"), "{run:?}");
}

#[test]
fn an_error_in_a_statement_underlines_its_expression() {
    let text = include_str!("specs/Factorial.tla").replace("n \\div 2", "1 + (n \\div 0)");
    let run = folder("Factorial", &text, "CONSTANT Last = 0").run("Factorial");
    let drawing = "half := 1 + (n \\div 0);\n    ·                          ────┬───\n";
    assert!(run.stderr.contains(drawing) && run.stderr.contains("at label test of procedure Multiply"), "{run:?}");
}

#[test]
fn the_step_that_closes_a_cycle_has_its_label() {
    let text = "---- MODULE Spin ----
(* --fair algorithm Spin { variable on = TRUE; { flip: while (on \\in BOOLEAN) { on := ~on } } } *)
====";
    let run = folder("Spin", text, "PROPERTY Termination").run("Spin --explain");
    run.ends(13, "Back to state 1: Spin at flip  Spin.tla:2:50").ends(13, "The processes in state 2");
}

#[test]
fn piped_output_has_the_translations_variables_and_places() {
    let folder = bank("CONSTANT Limit = 0");
    folder.run("translate Bank").ends(0, "Translated");
    let run = folder.run("Bank -coverage 0 -workers 1 --html page.html");
    let line = 1 + folder.read("Bank.tla").lines().position(|line| line.starts_with("first(self) ==")).unwrap();
    run.ends(14, &format!("State 3: <first(1) line {line}, col 16 to "));
    run.ends(14, &format!("\n<first line {line}, col 1 to line {line}, col 5 of module Bank>: "));
    assert!(run.stdout.contains("/\\ stack = ") && !run.stdout.contains("Teller["), "{run:?}");
}

#[test]
fn an_alias_keeps_its_fields() {
    let run = factorial("CONSTANT Last = 1\nINVARIANT Small\nALIAS Untitled").run("Factorial --explain");
    run.ends(12, "State 2: Factorial at main");
    assert!(!run.stdout.contains("returns to"), "{run:?}");
}

#[test]
fn every_process_of_a_large_set_is_placed() {
    let text = "---- MODULE Crowd ----
(* --algorithm Crowd {
  variable open = FALSE;
  process (P \\in {1, 2, 3, 4, 5, 6, 7, 8}) { enter: await open }
} *)
Knock == ~open /\\ \"key\" \\in {} /\\ UNCHANGED vars
Wider == Init /\\ [][Next \\/ Knock]_vars
====";
    let folder = folder("Crowd", text, "");
    folder.write("Crowd.cfg", "SPECIFICATION Wider");
    let run = folder.run("Crowd --explain");
    run.ends(11, "P[1], P[2], P[3], P[4], P[5] and P[6] wait at `enter`: `open` is false");
    run.ends(11, "P[7] and P[8] wait at `enter`\n").ends(11, "Why no other action is enabled in state 1");
}

#[test]
fn processes_without_pc_have_labels_too() {
    let text = "---- MODULE Loop ----
EXTENDS Naturals
(* --algorithm Loop {
  process (P \\in {\"<b>\"}) variable n = 0; { again: while (TRUE) { await n < 1; n := n + 1 } }
} *)
====";
    let folder = folder("Loop", text, "");
    let run = folder.run("Loop --explain --html page.html");
    run.ends(11, "State 2: P[\"<b>\"] at again").ends(11, "P[\"<b>\"] stays at again\n        n: 0 → 1");
    run.ends(11, "P[\"<b>\"] waits at `again`");
    let page = folder.read("page.html");
    assert!(page.contains("P[&quot;&lt;b&gt;&quot;]") && !page.contains("\"<b>\"") && !page.contains("quot;<b>"));
}

#[test]
fn the_page_and_the_json_have_processes_and_labels() {
    let folder = bank("CONSTANT Limit = 2");
    folder.run("translate Bank").ends(0, "Translated");
    folder.run("Bank -workers 1 --html page.html --json report.json").ends(11, "Deadlock");
    let page = folder.read("page.html");
    for part in [
        "</span>Teller[1] at start</button>",
        r#"in Move(from = \"y\", to = \"x\") with tries = 0, returns to end1"#,
        "data-number=\"28\">  <mark class=\"good\">start</mark>: call Move(mine[1], mine[2]);",
        "Where each process waits in state 6",
        "second (procedure Move, line 17)",
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    let report: Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    let states = report["trace"]["states"].as_array().unwrap();
    let action = &states.iter().find(|state| state["action"]["name"] == "start_").unwrap()["action"];
    let label = &action["label"];
    assert_eq!(
        [&action["process"], &label["name"], &label["of"], &label["location"]["start"]["line"]],
        [&json!("Teller[1]"), &json!("start"), &json!("process Teller"), &json!(28)]
    );
}

#[test]
fn coverage_and_the_warning_name_labels() {
    let folder = factorial("CONSTANT Last = 1\nPROPERTY Spec");
    for _ in ["in memory", "in the file"] {
        let run = folder.run("Factorial --explain -coverage 0");
        let place = "line 20, col 31 to line 20, col 34 of module Factorial";
        run.ends(0, SUCCESS).ends(0, &format!("<huge of algorithm Factorial {place}>: 0:0"));
        run.ends(0, &format!("The step at label huge of algorithm Factorial is never enabled. ({place})"));
        folder.run("translate Factorial");
    }
}

#[test]
fn an_algorithm_that_only_a_property_uses_is_left_alone() {
    let high = "---- MODULE High ----
EXTENDS Naturals
(* --algorithm High { variable n = 0; { up: while (n < 3) { n := n + 1 } } } *)
====";
    let low = "---- MODULE Low ----
EXTENDS Naturals
CONSTANT Stride
VARIABLES n, pc
Leap == n < 2 /\\ n' = n + Stride /\\ UNCHANGED pc
Spec == n = 0 /\\ pc = \"up\" /\\ [][Leap]_<<n, pc>>
H == INSTANCE High
Refines == H!Spec
====";
    let folder = folder("Low", low, "PROPERTY Refines\nCHECK_DEADLOCK FALSE");
    folder.write("High.tla", high);
    folder.run("Low --explain -c Stride=2").ends(13, "    n = 0\n    pc = \"up\"\n\nState 2: Leap");
    let run = folder.run("mutate Low.tla --auto -c Stride=1");
    assert!(run.code == 0 && run.stdout.contains("Low.tla:5") && !run.stdout.contains("High.tla"), "{run:?}");
}
