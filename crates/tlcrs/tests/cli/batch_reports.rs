//! What `test` and `mutate` tell a CI server.

use serde_json::Value as Json;

use crate::{CommandOutput, Folder, PROGRAM};

fn annotations(folder: &Folder, line: &str) -> String {
    let mut command = folder.command(PROGRAM);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", folder.path());
    let run = CommandOutput::of(command.args(line.split_whitespace()));
    let heads = run.stdout.lines().filter_map(|line| line.strip_prefix("::")?.split("%0A").next());
    format!("{line}\n{}\n", Vec::from_iter(heads).join("\n"))
}

#[test]
fn failures_are_annotated_where_they_can_be_mended() {
    let folder = Folder::new("");
    folder.write("Tank.tla", include_str!("specs/Tank.tla"));
    folder.write("Tank.cfg", "CONSTANT Top = 3 SPECIFICATION Spec INVARIANTS Bounded Safe Trivial PROPERTY Fills");
    let config = "\\* spec: ../Lamp.tla\nCONSTANT Top = 2 SPECIFICATION Spec INVARIANT";
    folder.write("configs/broken.cfg", format!("{config} Dim"));
    folder.write("configs/expected.cfg", format!("\\* expect: violated:Dim\n{config} Dim"));
    folder.write("pairs/idle.mutation", "property: Safe\n@@ Next\n- \\/ Drain");
    folder.write("pairs/old.mutation", "property: Bounded\n@@ Gone\n- x");
    folder.write("empty.baseline", "version: 1\n\n@@ Gone\n- x");
    let lines = [
        "test configs",
        "mutate Tank pairs",
        "mutate Tank --auto",
        "mutate Tank --auto --baseline empty.baseline",
        "mutate Missing --auto",
    ];
    // The warnings about the spec itself have their own tests.
    let text = lines.map(|line| annotations(&folder, line)).join("\n");
    insta::assert_snapshot!(Vec::from_iter(text.lines().filter(|line| !line.contains("title=tlcrs "))).join("\n"));
}

#[test]
fn a_command_that_cannot_start_says_why_in_each_report() {
    let folder = Folder::new("");
    folder.write("Lamp.tla", "---- MODULE Lamp ----\nA == (\nB == )\n====");
    folder.write("one.mutation", "");
    for (line, kind, code, errors) in [
        ("mutate Lamp --auto", "auto", 150, 2),
        ("mutate Lamp one.mutation", "pairs", 150, 2),
        ("test nowhere", "test", 1, 1),
    ] {
        assert_eq!(folder.run(&format!("{line} --json out.json --html out.html")).code, code);
        let report: Json = serde_json::from_str(&folder.read("out.json")).unwrap();
        assert_eq!((&report["kind"], &report["exit_code"]), (&kind.into(), &code.into()));
        assert_eq!(report["errors"].as_array().unwrap().len(), errors);
        assert!(folder.read("out.html").contains("<h1 class=\"bad\">Error: "));
        assert_eq!(folder.run(&format!("{line} --json -")).stdout, folder.read("out.json"));
    }
}
