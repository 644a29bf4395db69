//! What `--explain` says of each kind of failure.

use crate::{CommandOutput, Folder, PROGRAM};

fn post(config: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("Post.tla", include_str!("specs/Post.tla"));
    folder.write("Post.cfg", format!("CONSTANTS ann = ann bob = bob {config}"));
    folder
}

/// Compares the trace and its explanation with a snapshot. The plain interpreter must say the same.
fn explain(name: &str, config: &str) {
    let folder = post(config);
    let explanation = |flags: &str| {
        let stdout = folder.run(&format!("Post --explain {flags}")).stdout;
        let lines = stdout.lines().skip_while(|line| !line.starts_with("Error: "));
        let is_explanation = |line: &&str| !line.contains(" states generated") && !line.starts_with("Finished");
        lines.take_while(is_explanation).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(explanation(""), explanation("--no-opt"));
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(format!("explained_{name}"), explanation(""));
    });
}

#[test]
fn invariants() {
    explain("witnesses", "INIT Init NEXT Work INVARIANT Even");
    explain("type", "INIT Init NEXT Work INVARIANT TypeOK");
    explain("negation", "INIT Init NEXT Work INVARIANT NoneToBob");
    explain("error", "INIT Init NEXT Work INVARIANT Partial");
}

#[test]
fn action_properties() {
    explain("step", "INIT Init NEXT Work PROPERTY Quiet");
}

#[test]
fn deadlocks() {
    explain("termination", "INIT Init NEXT Work");
    explain("deadlock", "INIT Init NEXT Stuck");
}

#[test]
fn liveness() {
    explain("stuttering", "SPECIFICATION Lazy PROPERTY Served CHECK_DEADLOCK FALSE");
    explain("cycle", "SPECIFICATION Busy PROPERTY Served");
}

#[test]
fn an_unassigned_variable() {
    explain("unassigned", "INIT Init NEXT Sloppy");
    post("INIT Init NEXT Sloppy").run("Post").ends(75, "add `/\\ UNCHANGED box`");
}

#[test]
fn a_false_assumption() {
    let folder = Folder::new("");
    folder
        .write("Sizes.tla", "---- MODULE Sizes ----\nEXTENDS Naturals\nN == 3\nASSUME \\A n \\in 1..4 : n <= N\n====");
    folder.write("Sizes.cfg", "");
    folder.run("Sizes --explain").ends(10, "with n = 4").ends(10, "N is 3");
}

#[test]
fn explaining_prints_nothing_again_and_keeps_the_registers() {
    let folder = Folder::new("");
    folder.write(
        "Noisy.tla",
        "---- MODULE Noisy ----\nEXTENDS Naturals, TLC\nVARIABLE x\nASSUME TLCSet(1, 0)\n\
         Init == x = 0\nNext == x' = 1\n\
         Inv == PrintT(\"tick\") /\\ TLCSet(1, TLCGet(1) + 1) /\\ x = 0\n\
         Tally == PrintT(<<\"tally\", TLCGet(1)>>)\n====",
    );
    folder.write("Noisy.cfg", "INIT Init NEXT Next INVARIANT Inv POSTCONDITION Tally");
    let printed = |run: &CommandOutput| -> Vec<String> {
        let lines = run.ends(12, "Inv is violated").stdout.lines();
        lines.filter(|line| line.starts_with(['"', '<'])).map(String::from).collect()
    };
    let explained = folder.run("Noisy --explain");
    explained.ends(12, "`x = 0` is false");
    assert_eq!(printed(&explained), printed(&folder.run("Noisy")));
}

#[test]
fn a_spec_that_may_run_programs_is_not_evaluated_again() {
    let run = Folder::new("SPECIFICATION Spec INVARIANT Dim").run("Lamp --explain --allow-exec");
    assert!(!run.ends(12, "level: 1 → 2").stdout.contains("Why"));
}

#[test]
fn a_huge_value_is_cut_short() {
    let folder = Folder::new("");
    folder.write(
        "Huge.tla",
        "---- MODULE Huge ----\nEXTENDS Naturals\nVARIABLE x\n\
         Init == x = {2 * n : n \\in 1..5000}\nNext == x' = x\nSmall == x \\subseteq 0..9998\n====",
    );
    folder.write("Huge.cfg", "INIT Init NEXT Next INVARIANT Small");
    let run = folder.run("Huge --explain");
    run.ends(12, "... 3000 more }").ends(12, "(an element of x) is 10000");
}

#[test]
fn colour_follows_the_environment() {
    let folder = Folder::new("SPECIFICATION Spec INVARIANT Dim");
    let has_colour = |no_color: bool| {
        let mut command = folder.command(PROGRAM);
        command.args(["Lamp", "--explain"]).env("CLICOLOR_FORCE", "1");
        if !no_color {
            command.env_remove("NO_COLOR");
        }
        CommandOutput::of(&mut command).ends(12, "Why Dim is false").stdout.contains('\x1b')
    };
    assert!(has_colour(false) && !has_colour(true));
}

#[test]
fn a_stray_bullet_that_changes_the_meaning_is_pointed_out() {
    let warning = |second: &str, third: &str| {
        let folder = Folder::new("");
        let module = format!("---- MODULE M ----\nA ==\n  /\\ TRUE\n{second}\n{third}\n====");
        folder.write("M.tla", module);
        let run = folder.run("parse M");
        assert_eq!(run.code, 0, "{}", run.transcript());
        let line = run.stdout.lines().find(|line| line.contains("out of line"));
        line.unwrap_or_default().to_owned()
    };
    let (implication, choice) = ("  /\\ FALSE => TRUE", "  /\\ IF TRUE THEN TRUE ELSE TRUE");
    for item in [implication, choice, "  /\\ CASE TRUE -> TRUE"] {
        assert!(warning(item, "   /\\ FALSE").contains("item before it (line 5, col 4 "));
        assert_eq!(warning(item, "  /\\ FALSE"), "");
        assert_eq!(warning(item, "     /\\ FALSE"), "");
    }
    assert!(warning(" /\\ FALSE", implication).contains("left of `=>` (line 4, col 2 "));
    // These mean what they would in line.
    assert_eq!(warning("   /\\ FALSE", " /\\ TRUE"), "");
    assert_eq!(warning("  /\\ FALSE", " => TRUE"), "");
}

#[test]
fn a_step_is_named_by_the_action_behind_the_relations_guards() {
    let folder = Folder::new("");
    let module = r"---- MODULE M ----
EXTENDS Naturals
VARIABLES x, y
Put(v) == x' = v
Start(i) == i > 0 /\ Put(i)
Double == x' = 2 * x
Stop == x' = 9
Next == \/ \E i \in 0..1 : x = 0 /\ Start(i) /\ UNCHANGED y
        \/ \E i \in {x} : i > 0 /\ UNCHANGED y /\ IF i = 1 THEN Double ELSE Stop
Spec == x = 0 /\ y = 0 /\ [][Next]_<<x, y>>
====";
    folder.write("M.tla", module);
    folder.write("M.cfg", "SPECIFICATION Spec");
    let run = folder.run("M --explain -inv x<9");
    for step in ["State 2: Start(1) ", "State 3: Double ", "State 4: Stop "] {
        run.ends(12, step);
    }
}
