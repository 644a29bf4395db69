//! The messages for a spec that does not load, does not evaluate or does not refine another.

use crate::Folder;

fn module(body: &str, config: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("M.tla", format!("---- MODULE M ----\nEXTENDS Integers\nVARIABLE x\n{body}\n====\n"));
    folder.write("M.cfg", config);
    folder
}

#[test]
fn one_run_reports_every_syntax_error() {
    for line in ["M", "parse M", "parse --syntax-only M"] {
        let run = module("Init == (x = 0\nNext == x' = x + 1\nInv == x != 1", "INIT Init NEXT Next").run(line);
        run.ends(150, "M.tla:5:1").ends(150, "M.tla:6:10");
        assert_eq!(run.stdout.matches("***Parse Error***").count(), 2);
    }
    let inner = module("INSTANCE N\n====\n---- MODULE N ----\nA == )\nB == ]", "").run("parse M");
    inner.ends(150, "M.tla:7:6").ends(150, "M.tla:8:6");
    let run = module("Init == x = 0", "INIT: Init\nNEXT\nINVARIANTS A, B").run("M");
    run.ends(255, "M.cfg:1:5").ends(255, "M.cfg:3:1").ends(255, "M.cfg:3:13");
}

#[test]
fn habits_that_parse_get_hints_too() {
    let hints = [
        ("(x = 1) && TRUE", "write `/\\`"),
        ("(x = 1) || TRUE", "write `\\/`"),
        ("x != -1", "inequality is written"),
        ("x != (1)", "inequality is written"),
        ("x = 0 // start", "a comment starts with"),
        ("x = [count -> 1]", "a record is written"),
        ("x = [i \\in 1..2 -> 0]", "a function is written"),
        ("x \\in [Nta -> BOOLEAN]", "did you mean `Nat`?"),
    ];
    for (body, hint) in hints {
        module(&format!("Init == {body}"), "").run("parse M").ends(150, hint);
    }
    module("", "").run("eval 1=1&&2=2").ends(150, "write `/\\`");
}

#[test]
fn a_misspelt_field_gets_the_nearest() {
    let folder = |next: &str| module(&format!("Init == x = [count |-> 0]\nNext == x' = {next}"), "INIT Init NEXT Next");
    folder("x.cuont").run("M").ends(75, "did you mean `count`?");
    folder("[x EXCEPT !.cuont = 1]").run("M").ends(0, "did you mean `count`?");
    assert!(!folder("x.total").run("M").ends(75, "has no field").stdout.contains("did you mean"));
}

#[test]
fn only_scripts_are_told_of_an_exception() {
    let folder = module("Init == x = 0\nNext == x' = x[1]", "INIT Init NEXT Next");
    folder.run("M").ends(75, "TLC threw an unexpected exception");
    assert!(
        !folder.run("M --explain").ends(75, "Evaluating the next-state action failed").stdout.contains("TLC threw")
    );
}

#[test]
fn a_failed_refinement_shows_the_mapping_and_each_abstract_action() {
    let folder = Folder::new("");
    folder.write("Till.tla", include_str!("specs/Till.tla"));
    for (name, config) in [
        ("refinement", "Fee = 3 NEXT Next PROPERTY Refines"),
        ("refinement_guard", "Fee = 0 NEXT Loose PROPERTY Refines"),
        ("refinement_parameter", "Fee = 0 NEXT Next PROPERTY Scales"),
        ("refinement_start", "Fee = 0 NEXT Next PROPERTY StartsRight"),
    ] {
        folder.write("Till.cfg", format!("INIT Init CONSTANT {config}"));
        let run = folder.run("Till --explain -deadlock");
        assert_eq!(run.code, 13);
        let lines = run.stdout.lines().skip_while(|line| !line.starts_with("Why "));
        let text = Vec::from_iter(
            lines.take_while(|line| !line.contains(" states generated") && !line.starts_with("Finished")),
        );
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(format!("explained_{name}"), text.join("\n"));
        });
    }
}
