//! `--expect`, `--deny-warnings` and `tlcrs test`

use crate::{Folder, SUCCESS};

#[test]
fn expect_passes_on_that_result_alone() {
    let results = [
        ("SPECIFICATION Spec PROPERTY Spec", "ok"),
        ("INIT Init NEXT Up", "deadlock"),
        ("SPECIFICATION Spec INVARIANT Dim", "violated:Dim"),
        ("SPECIFICATION Spec PROPERTY Settles", "violated:Settles"),
        ("INIT Init NEXT Burn", "error"),
    ];
    for (config, result) in results {
        let folder = Folder::new(config);
        for (_, expected) in &results[..4] {
            let run = folder.run(&format!("Lamp --expect {expected}"));
            match *expected == result {
                true => run.ends(0, "as expected"),
                false => run.ends(20, &format!("Expected {expected}, but the result is {result}.")),
            };
        }
    }
}

#[test]
fn a_partial_search_is_not_the_expected_pass() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("Lamp --expect ok --max-states 1 --json -").ends(20, "\"exit_code\": 20");
    folder.run("Lamp --expect ok -simulate num=1").ends(20, "incomplete");
    folder.run("Lamp --expect violated").ends(1, "violated:Name");
}

#[test]
fn a_vacuity_warning_goes_to_stderr_and_fails_only_on_request() {
    let folder = Folder::new("SPECIFICATION Spec");
    let run = folder.run("Lamp");
    run.ends(0, SUCCESS);
    assert!(run.stderr.contains("Warning: The config has no INVARIANT") && !run.stdout.contains("Warning"));
    assert_eq!(folder.run("Lamp -nowarning").stderr, "");
    folder.run("Lamp --deny-warnings").ends(20, "--deny-warnings");
    folder.run("test . --deny-warnings").ends(20, "no INVARIANT");
    folder.run("Lamp --deny-warnings -inv level<9").ends(0, SUCCESS);
    folder.run("Lamp --deny-warnings -inv level<1").ends(12, "is violated");
}

#[test]
fn test_runs_every_config_against_its_comments() {
    let folder = Folder::new("SPECIFICATION Spec PROPERTY Spec");
    let config = |comments: &str, rest: &str| format!("{comments}\nCONSTANT Top = 2 {rest}");
    let dim = "SPECIFICATION Spec INVARIANT Dim";
    let untidy = "\u{FEFF}\\*spec:\t../Lamp.tla \r\n(* expect: violated:Dim *)\r";
    folder.write("more/Dim.cfg", config(untidy, dim));
    folder.write("more/Stuck.cfg", config("\\* spec: ../Lamp\n\\* expect: deadlock", "INIT Init NEXT Up"));
    folder.write(".hidden/Never.cfg", "");
    folder.run("test .").ends(0, "3 passed, 0 failed.");
    folder.run("test . --shard 2/2").ends(0, "1 passed, 0 failed in shard 2/2.");

    folder.write("bad/Surprise.cfg", config("\\* spec: ../Lamp.tla", dim));
    folder.write("bad/Typo.cfg", config("\\* spec: ../Lamp.tla\n\\* expect: okay", "SPECIFICATION Spec"));
    folder.write("bad/Alone.cfg", config("", dim));
    let run = folder.run("test bad more --json - --junit tests.xml");
    run.ends(20, "Expected ok, but the result is violated:Dim.").ends(20, "in `\\* expect: okay`");
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let results: Vec<_> = report["tests"].as_array().unwrap().iter().map(|test| &test["result"]).collect();
    assert_eq!(results, ["error", "violated:Dim", "error", "violated:Dim", "deadlock"]);
    assert_eq!(folder.read("tests.xml").matches("<failure ").count(), 3);
    folder.write("empty/notes.txt", "");
    folder.run("test empty").ends(1, "no .cfg file");
}

#[test]
fn an_extension_may_be_in_capitals() {
    let folder = Folder::new("SPECIFICATION Spec");
    let config = "\\* spec: Lamp.tla\nCONSTANT Top = 2 SPECIFICATION Spec INVARIANT Dim";
    folder.write("DIM.CFG", config);
    folder.run("test .").ends(20, "1 passed, 1 failed.");
    folder.run("Lamp -config DIM.CFG").ends(12, "Dim is violated");
}

#[test]
fn the_shipped_configs_have_their_expected_results() {
    let configs = concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs");
    let mut command = Folder::new("").command(crate::PROGRAM);
    crate::CommandOutput::of(command.current_dir(configs).args(["test", ".", "--deny-warnings"])).ends(0, "0 failed");
}
