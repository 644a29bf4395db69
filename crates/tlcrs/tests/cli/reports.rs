//! The reports for programs, and the tables of coverage and statistics.

use serde_json::{Value as Json, json};

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

/// The text that `Reset` gives the label.
const MARKUP: &str = "</script><b>&\"\\";

fn read_json(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

/// A snapshot, less the time and the release.
fn snapshot(name: &str, text: &str) {
    let filters = vec![(r#"time="[\d.]+""#, r#"time="T""#), (r#""(seconds|tlcrs)": .*,"#, r#""$1": X,"#)];
    insta::with_settings!({filters => filters, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn json_of_a_violation() {
    let run = Folder::new("SPECIFICATION Spec PROPERTY Rises").run("Lamp -c Top=1 --json -");
    run.ends(13, "Error: Action property Rises is violated.");
    assert_eq!(read_json(&run.stdout)["trace"]["states"][2]["variables"]["label"], MARKUP);
    snapshot("json", &run.stdout);
}

#[test]
fn json_names_every_outcome() {
    let outcome = |config: &str, flags: &str| {
        let folder = Folder::new(config);
        let run = folder.run(&format!("Lamp --json out/report.json {flags}"));
        let report = read_json(&folder.read("out/report.json"));
        assert_eq!(report["exit_code"], run.code);
        report
    };
    let passed = outcome("SPECIFICATION Spec", "-inv level<=Top");
    assert_eq!((&passed["outcome"], &passed["properties"][0]["status"]), (&json!("ok"), &json!("holds")));
    let stopped = outcome("SPECIFICATION Spec", "-inv level<=Top --max-states 2");
    assert_eq!(
        json!([stopped["outcome"], stopped["limit"], stopped["properties"][0]["status"]]),
        json!(["incomplete", "states", "unknown"])
    );
    assert_eq!(outcome("INIT Init NEXT Up", "")["outcome"], "deadlock");
    assert_eq!(outcome("SPECIFICATION Spec", "-simulate num=2")["outcome"], "sampled");
    assert_eq!(outcome("SPECIFICATION Spec PROPERTY Settles", "")["trace"]["cycle"]["back_to"], 4);
    let error = &outcome("SPECIFICATION Spec INVARIANT Dimm", "")["errors"][0];
    assert_eq!(error["location"]["start"], json!({"line": 2, "column": 30}));
}

#[test]
fn junit_has_a_case_for_each_property() {
    let folder = Folder::new("SPECIFICATION Spec PROPERTIES Rises Settles");
    folder.run("Lamp -c Top=1 --junit report.xml").ends(13, "Rises");
    snapshot("junit", &folder.read("report.xml"));
}

#[test]
fn junit_fails_whenever_the_run_does() {
    for (config, flags, counts) in [
        ("SPECIFICATION Spec", "", r#"failures="0" errors="0""#),
        ("INIT Init NEXT Up", "", r#"failures="1" errors="0""#),
        ("SPECIFICATION Spec", "--max-depth 2", r#"failures="0" errors="1""#),
        ("SPECIFICATION Absent", "", r#"failures="0" errors="1""#),
    ] {
        let folder = Folder::new(config);
        folder.run(&format!("Lamp --junit report.xml {flags}"));
        assert!(folder.read("report.xml").contains(counts), "{config} {flags}");
    }
}

#[test]
fn itf_encodes_each_kind_of_value() {
    let folder = Folder::new("");
    folder.write(
        "Kinds.tla",
        "---- MODULE Kinds ----\nEXTENDS Integers\nCONSTANT m\nVARIABLES x, on\n\
         Init == on = TRUE /\\ x = [set |-> {-1}, seq |-> <<\"</b>&\\\"\">>, map |-> [k \\in {m} |-> k]]\n\
         Next == on' = ~on /\\ x' = x\nSpec == Init /\\ [][Next]_on /\\ WF_on(Next)\nRests == <>[]on\n====",
    );
    folder.write("Kinds.cfg", "CONSTANT m = m SPECIFICATION Spec PROPERTY Rests");
    folder.run("Kinds --itf trace.itf.json").ends(13, "Rests");
    let trace = read_json(&folder.read("trace.itf.json"));
    let x = json!({"set": {"#set": [{"#bigint": "-1"}]}, "seq": ["</b>&\""], "map": {"#map": [["m", "m"]]}});
    assert_eq!(trace["states"][1], json!({"#meta": {"index": 1, "action": "Next"}, "on": false, "x": x}));
    assert_eq!((&trace["loop"], &trace["#meta"]["format"]), (&json!(0), &json!("ITF")));
}

#[test]
fn a_report_that_cannot_be_written_stops_the_run_first() {
    let run = Folder::new("SPECIFICATION Spec").run("Lamp --html Lamp.tla/page.html");
    assert!(!run.ends(255, "cannot write").stdout.contains("states generated"));
}

#[test]
fn a_report_never_replaces_a_source() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("Lamp --json Lamp.cfg").ends(1, "would overwrite");
    for line in
        ["test --junit Lamp.cfg .", "mutate Lamp --json a.mutation b.mutation", "mutate Lamp --auto --html Lamp.tla"]
    {
        folder.run(line).ends(1, "would overwrite");
    }
    folder.run("Lamp").ends(0, SUCCESS);
}

#[test]
fn github_actions_gets_annotations() {
    let annotations = |config: &str, flags: &[&str]| -> Vec<String> {
        let folder = Folder::new(config);
        folder.write("ci/keep", "");
        let mut command = folder.command(PROGRAM);
        command.current_dir(folder.path().join("ci")).arg("../Lamp.tla").args(flags);
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", folder.path());
        let stdout = CommandOutput::of(&mut command).stdout;
        stdout.lines().filter(|line| line.starts_with("::")).map(String::from).collect()
    };
    assert_eq!(annotations("SPECIFICATION Spec PROPERTY Spec", &[]), [""; 0]);
    assert!(annotations("SPECIFICATION Spec", &[])[0].starts_with("::warning file=Lamp.cfg,line=2,"));
    let lines = [
        annotations("SPECIFICATION Spec INVARIANT Dim", &[]),
        annotations("SPECIFICATION Spec INVARIANT Dimm", &[]),
        annotations("INIT Init NEXT Burn", &[]),
        annotations("SPECIFICATION Spec", &["-c", "Top=1", "-inv", "label \\in {\"off\", \"5%\"}"]),
    ];
    snapshot("annotations", &lines.concat().join("\n"));
}

#[test]
fn coverage_counts_each_action() {
    let folder = Folder::new("SPECIFICATION Spec");
    let table = |workers: u32| -> Vec<String> {
        let run = folder.run(&format!("Lamp -coverage 1 -workers {workers}"));
        let lines = run.ends(0, "End of statistics.").stdout.lines();
        lines.filter(|line| line.starts_with('<')).map(String::from).collect()
    };
    let counts = |line: &String| line.rsplit(' ').next().unwrap().to_owned();
    assert_eq!(table(1).iter().map(counts).collect::<Vec<_>>(), ["3", "2", "1:1", "4:4", "1:2"]);
    assert_eq!(table(1)[4], "<Reset line 9, col 1 to line 9, col 5 of module Lamp>: 1:2");
    assert_eq!(table(1), table(4));
}

#[test]
fn stats_account_for_each_action_and_invariant() {
    let run = Folder::new("SPECIFICATION Spec").run("Lamp --stats --no-opt -inv level<=Top");
    run.ends(0, SUCCESS).ends(0, "Memory: ");
    let row = |name: &str| -> Vec<&str> {
        let line = run.stdout.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().collect()
    };
    assert_eq!(row("Reset")[4..6], ["2", "1"]);
    assert_eq!(row("level<=Top")[3], "6");
}
