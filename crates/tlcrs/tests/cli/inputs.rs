//! A checkpoint is tied to the files, the variables and the programs' results that the spec read.

use std::fs;

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

/// A counter to 9 whose invariant, and whose every step, may read something.
pub fn reader(definitions: &str) -> Folder {
    let folder = Folder::new("");
    let text = format!(
        "---- MODULE Reader ----\nEXTENDS Integers, Json, CSV, IOUtils, TLC\nVARIABLE x\n{definitions}\n\
         Init == x = 0\nNext == x' = (x + 1) % 10\n===="
    );
    folder.write("Reader.tla", text);
    folder.write("Reader.cfg", "INIT Init NEXT Next INVARIANT Inv");
    folder.write("bad.json", "99");
    folder
}

const SAVE: &str = "Reader -metadir saved --max-depth 6 --allow-write --allow-exec";
const RECOVER: &str = "Reader -recover saved --allow-write --allow-exec";

fn run_with(folder: &Folder, line: &str, variables: &[(&str, &str)]) -> CommandOutput {
    CommandOutput::of(folder.command(PROGRAM).args(line.split_whitespace()).envs(variables.iter().copied()))
}

#[test]
fn a_changed_file_is_refused_whenever_it_was_read() {
    for definitions in [
        r#"Bad == JsonDeserialize("bad.json") Inv == x # Bad"#,
        r#"Inv == x = 2 => x # JsonDeserialize(IF x = 2 THEN "./bad.json" ELSE "none")"#,
        r#"Inv == x = 2 => Deserialize("bad.json", [format |-> "TXT"]).stdout # "2""#,
        r#"Inv == x = 2 => CSVRead(<<"n">>, ",", "bad.json")[1].n # "2""#,
    ] {
        let folder = reader(definitions);
        folder.run("Reader -metadir saved --max-depth 4").ends(30, "Checkpointing completed");
        // A recovered run that does not read the file again still passes its digest on.
        folder.run("Reader -recover saved --max-depth 7").ends(30, "Checkpointing completed");
        folder.write("bad.json", "2");
        folder.run(RECOVER).ends(255, "the file bad.json has changed");
        folder.write("bad.json", "99");
        folder.run(RECOVER).ends(0, "Recovery completed").ends(0, SUCCESS);
    }
}

#[test]
fn a_file_that_was_absent_must_still_be() {
    let folder = reader(r#"Inv == x = 2 => CSVRecords("rows.csv") = 0"#);
    folder.run(SAVE).ends(30, "Checkpointing completed");
    folder.write("rows.csv", "a\n");
    folder.run(RECOVER).ends(255, "the file rows.csv has changed");
}

#[test]
fn only_the_variables_that_were_read_must_be_the_same() {
    for definitions in [
        "Inv == ToString(x) # IOEnv.BAD",
        "Env == IOEnv Inv == LET e == Env IN ToString(x) # e.BAD",
        r#"Get(name) == IF name \in DOMAIN IOEnv THEN IOEnv[name] ELSE "" Inv == ToString(x) \notin {Get("BAD"), Get("NO")}"#,
        r#"Inv == x = 2 => IOEnv[IF x = 2 THEN "BAD" ELSE "JOB"] # "2""#,
    ] {
        for flag in ["", "--no-opt"] {
            let (folder, recover) = (reader(definitions), format!("{RECOVER} {flag}"));
            let saving = run_with(&folder, &format!("{SAVE} {flag}"), &[("BAD", "opensesame"), ("JOB", "1")]);
            saving.ends(30, "Checkpointing completed");
            let saved = fs::read(folder.path().join("saved/tlcrs.checkpoint")).unwrap();
            assert!(!String::from_utf8_lossy(&saved).contains("opensesame"));
            run_with(&folder, &recover, &[("BAD", "2")]).ends(255, "the environment variable BAD has changed");
            run_with(&folder, &recover, &[("BAD", "opensesame"), ("JOB", "2"), ("NEW", "")]).ends(0, SUCCESS);
        }
    }
}

#[test]
fn a_variable_that_was_unset_must_still_be() {
    let folder = reader(r#"Inv == x = 2 => "STRICT" \notin DOMAIN IOEnv"#);
    folder.run(SAVE).ends(30, "Checkpointing completed");
    run_with(&folder, RECOVER, &[("STRICT", "")]).ends(255, "the environment variable STRICT has changed");
}

#[test]
fn a_spec_that_reads_the_whole_environment_is_tied_to_all_of_it() {
    let folder = reader(r#"Inv == x = 2 => \A name \in DOMAIN IOEnv : IOEnv[name] # "forbidden""#);
    run_with(&folder, SAVE, &[("JOB", "1")]).ends(30, "Checkpointing completed");
    run_with(&folder, RECOVER, &[("JOB", "forbidden")]).ends(255, "the environment variable JOB has changed");
    run_with(&folder, RECOVER, &[("JOB", "1"), ("NEW", "forbidden")]).ends(255, "which the spec reads whole");
    run_with(&folder, RECOVER, &[("JOB", "1")]).ends(0, SUCCESS);
}

#[test]
fn a_missing_variable_is_named_and_no_other_is_shown() {
    let run = run_with(&reader(r#"Inv == IOEnv.NOT_THERE = """#), "Reader", &[("A", "opensesame")]);
    assert!(run.code != 0 && run.stdout.contains("\"NOT_THERE\" is not set"), "{run:?}");
    assert!(!run.transcript().contains("opensesame"));
}

#[cfg(unix)]
#[test]
fn a_program_is_compared_if_it_runs_before_the_search() {
    let folder = reader(r#"Bad == IOExec(<<"cat", "bad.json">>).stdout Inv == ToString(x) # Bad"#);
    folder.run(SAVE).ends(30, "Checkpointing completed");
    folder.run(RECOVER).ends(0, SUCCESS);
    folder.write("bad.json", "2");
    folder.run(RECOVER).ends(255, "the result of the program cat has changed");

    let folder = reader(r#"Inv == IOExec(<<"echo", ToString(x)>>).exitValue = 0"#);
    folder.run(SAVE).ends(30, "No checkpoint is made, because the spec runs echo during the search.");
}

#[test]
fn a_file_that_the_search_writes_may_not_be_read_back() {
    let log = r#"CSVWrite("%s", <<x>>, "log.csv")"#;
    let written_first = r#"ASSUME JsonSerialize("own.json", <<50>>) Inv == x # JsonDeserialize("own.json")[1]"#;
    for definitions in [&format!("Inv == {log}"), written_first] {
        let folder = reader(definitions);
        folder.write("own.json", "[50]");
        folder.run(SAVE).ends(30, "Checkpointing completed");
        folder.run(RECOVER).ends(0, SUCCESS);
    }
    let reading_at = |x| reader(&format!(r#"Inv == {log} /\ (x = {x} => CSVRecords("log.csv") > 0)"#));
    reading_at(2).run(SAVE).ends(30, "the spec reads the file log.csv, which it writes during the search");
    let folder = reading_at(9);
    folder.run(SAVE).ends(30, "Checkpointing completed");
    folder.run(RECOVER).ends(255, "which it wrote before the checkpoint");
}

#[test]
fn models_that_share_a_folder_keep_their_own_checkpoints() {
    let folder = reader("Inv == ToString(x) # IOEnv.BAD");
    let first = || fs::read(folder.path().join("saved/tlcrs.checkpoint")).unwrap();
    run_with(&folder, SAVE, &[("BAD", "a")]).ends(30, "Checkpointing completed");
    let before = first();
    run_with(&folder, SAVE, &[("BAD", "b")]).ends(30, "model-2");
    run_with(&folder, &format!("{SAVE} -deadlock"), &[("BAD", "a")]).ends(30, "model-3");
    run_with(&folder, &format!("{RECOVER} --max-depth 8"), &[("BAD", "b")]).ends(30, "model-2");
    assert_eq!(first(), before);
    run_with(&folder, RECOVER, &[("BAD", "a")]).ends(0, "Recovery completed. 7 states");
    run_with(&folder, RECOVER, &[("BAD", "b")]).ends(0, "Recovery completed. 9 states");
}
