//! What each kind of result looks like.

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

fn check(name: &str, config: &str, flags: &str) {
    Folder::new(config).run(&format!("Lamp {flags}")).snapshot(name);
}

#[test]
fn success() {
    check("success", "SPECIFICATION Spec", "");
}

#[test]
fn violations() {
    check("invariant", "SPECIFICATION Spec INVARIANT Dim", "");
    check("initial_state", "SPECIFICATION Spec INVARIANT Lit", "");
    check("action_property", "SPECIFICATION Spec PROPERTY Rises", "-difftrace");
    check("deadlock", "INIT Init NEXT Up", "");
    check("continue", "SPECIFICATION Spec INVARIANT Dim", "-continue -difftrace");
}

#[test]
fn liveness() {
    check("lasso", "SPECIFICATION Spec PROPERTY Settles", "");
    check("stuttering", "INIT Init NEXT Next PROPERTY Settles", "");
    check("framed_lasso", "SPECIFICATION Spec PROPERTY Settles", "-tool");
}

#[test]
fn errors() {
    check("evaluation_error", "INIT Init NEXT Burn", "");
    check("assert", "INIT Init NEXT Trip", "");
    check("unassigned", "INIT Init NEXT Forget", "");
    check("unknown_invariant", "SPECIFICATION Spec INVARIANT Dimm", "");
}

#[test]
fn simulation() {
    check("simulation", "SPECIFICATION Spec", "-simulate num=4 -depth 5 -seed -7");
}

#[test]
fn a_simulation_repeats_from_its_seed() {
    let folder = Folder::new("INIT Init NEXT Next");
    folder.write(
        "Walk.tla",
        "---- MODULE Walk ----\nEXTENDS Naturals\nVARIABLE x\nInit == x = 0\n\
         Next == \\E d \\in 1..9 : x' = x + d\nNear == x < 200\n====",
    );
    folder.write("Walk.cfg", "INIT Init NEXT Next INVARIANT Near");
    let values = |run: &CommandOutput| -> Vec<String> {
        run.ends(12, "Invariant Near is violated");
        run.stdout.lines().filter(|line| line.starts_with("x = ")).map(String::from).collect()
    };
    let first = folder.run("-simulate Walk -workers 1");
    let (_, rest) = first.stdout.split_once("Simulation using seed ").unwrap();
    let seed = rest.split(' ').next().unwrap();
    let again = folder.run(&format!("-simulate Walk -workers 3 -seed {seed}"));
    assert_eq!(values(&first), values(&again));
}

#[test]
fn parse_reports_every_file() {
    let folder = Folder::new("");
    folder.write("Names.tla", "---- MODULE Names ----\nA == B\nC == A(1)\n====");
    folder.write("Open.tla", "---- MODULE Open ----\nA == {1, 2\nB == 3\n====");
    folder.run("parse Names.tla Open.tla Lamp.tla").snapshot("parse");
    folder.run("parse --syntax-only Names.tla").ends(0, "Parsing file Names.tla");
    folder.run("parse --syntax-only Open.tla").ends(150, "Open.tla:");
    folder.run("parse --syntax-only Absent.tla").ends(150, "cannot read Absent.tla");
}

#[test]
fn eval_prints_the_value_alone() {
    let folder = Folder::new("");
    let eval = |words: &[&str]| CommandOutput::of(folder.command(PROGRAM).arg("eval").args(words));
    assert_eq!(eval(&["-1 + Cardinality(SUBSET {1, 2})"]).stdout, "3\n");
    assert_eq!(eval(&["Watts(Top)", "Lamp", "-config", "Lamp.cfg"]).stdout, "60\n");
    assert_eq!(eval(&["-c", "Top=1", "Watts(Top)", "Lamp"]).stdout, "40\n");
    assert_eq!(eval(&["Watts(3)", "Lamp"]).ends(255, "in Watts").stdout, "");
}

#[test]
fn long_values_wrap() {
    let expression = r#"LET text(n) == SubSeq("123456789012345678901234567890123456789012345678901234567890123456789", 1, n)
        IN << [apple |-> {text(39), text(48)}, zebra |-> 1],
              0 :> text(53) @@ 5 :> text(53),
              <<text(46), text(47)>> :> 1,
              <<text(67), 1>>, <<text(68), 1>>,
              [aa |-> text(65), bb |-> text(66), cc |-> text(62)] >>"#;
    CommandOutput::of(Folder::new("").command(PROGRAM).args(["eval", expression])).snapshot("wrapping");
}

#[test]
fn warnings_can_be_hidden() {
    let folder = Folder::new("");
    folder.write("Stray.tla", "---- MODULE Stray ----\nASSUME [<<1>> EXCEPT ![2] = 0] = <<1>>\n====");
    folder.write("Stray.cfg", "");
    folder.run("Stray").ends(0, "Warning: ").ends(0, "(Use the -nowarning option");
    assert!(!folder.run("Stray -nowarning").ends(0, SUCCESS).stdout.contains("Warning"));
}

#[test]
fn the_view_can_stand_for_each_state() {
    let run = Folder::new("SPECIFICATION Spec VIEW Shown INVARIANT Dim").run("Lamp -view");
    assert!(!run.ends(12, "\nview = 2\n").stdout.contains("label"));
}

#[test]
fn help_opens_with_examples() {
    let folder = Folder::new("");
    folder.run("-help").ends(0, "Examples:");
    folder.run("").ends(1, "Examples:");
    folder.run("check -h").ends(0, "--max-time");
    folder.run("completions bash").ends(0, "--workers");
}
