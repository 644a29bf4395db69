//! Specs that read files and the environment, write files and run programs.

use crate::{CommandOutput, Folder, PROGRAM};

fn assuming(formulas: &[&str]) -> Folder {
    let folder = Folder::new("");
    let assumptions = formulas.join("\nASSUME ");
    let text = format!("---- MODULE Io ----\nEXTENDS Json, CSV, IOUtils, Integers\nASSUME {assumptions}\n====");
    folder.write("Io.tla", text);
    folder.write("Io.cfg", "");
    folder
}

#[test]
fn a_spec_reads_files_and_the_environment() {
    let folder = assuming(&[
        r#"ndJsonDeserialize("log.ndjson") = <<[at |-> -1, to |-> <<"é", TRUE>>], <<>>>>"#,
        r#"JsonDeserialize(IOEnv.INPUT).size = atoi(IOEnv.SIZE)"#,
        r#"CSVRead(<<"id", "who">>, ";", "rows.csv") = <<[id |-> "1", who |-> "a"], [id |-> "2", who |-> ""]>>"#,
        r#"CSVRecords("rows.csv") = 2 /\ CSVRecords("absent.csv") = 0"#,
        r#"Deserialize("in.json", [format |-> "TXT"]).stdout = "{\"size\": 3}""#,
        r#"Deserialize("absent.txt", [format |-> "TXT"]).exitValue = 1"#,
    ]);
    folder.write("log.ndjson", "\u{feff}{\"at\": -1.0, \"to\": [\"é\", true]}\r\n\r\n[]");
    folder.write("in.json", "{\"size\": 3}");
    folder.write("rows.csv", "1;a\r\n2;\r\n");
    let run = CommandOutput::of(folder.command(PROGRAM).arg("Io").env("INPUT", "in.json").env("SIZE", "3"));
    assert_eq!(run.code, 0, "{run:?}");
}

#[test]
fn json_without_a_value_is_an_error_that_names_the_line() {
    let folder = assuming(&[r#"ndJsonDeserialize("log.ndjson") # <<>>"#]);
    for line in ["null", "{"] {
        folder.write("log.ndjson", format!("1\n{line}\n"));
        let run = folder.run("Io");
        assert!(run.code == 10 && run.stdout.contains("line 2 of \"log.ndjson\""), "{run:?}");
    }
}

#[test]
fn a_json_number_without_a_value_is_an_error_only_where_it_is_used() {
    for (formula, code, text) in [
        ("line.step = 1 /\\ line.nanos # line.seconds", 0, "No error has been found"),
        ("line.nanos > 0", 10, "n_1700000000123456789"),
        ("line.seconds # 1", 10, "n_1.5"),
    ] {
        let folder = assuming(&[format!("LET line == JsonDeserialize(\"line.json\") IN {formula}").as_str()]);
        folder.write("line.json", r#"{"step": 1, "nanos": 1700000000123456789, "seconds": 1.5}"#);
        folder.run("Io").ends(code, text);
    }
}

#[test]
fn a_spec_writes_files_only_when_allowed() {
    let folder = assuming(&[
        r#"JsonSerialize("out/one.json", [n |-> {1}]) /\ ndJsonSerialize("many.json", <<1, "b">>)"#,
        r#"CSVWriteRecord([n |-> 1], ",", TRUE, "rows.csv") /\ CSVWrite("%2$s%%%s", <<2, "b">>, "rows.csv")"#,
        r#"Serialize("text", "note.txt", [format |-> "TXT", charset |-> "UTF-8"]).exitValue = 0"#,
    ]);
    let refused = folder.run("Io");
    assert!(refused.code != 0 && refused.stdout.contains("--allow-write"), "{refused:?}");
    assert!(!folder.path().join("out").exists());
    assert_eq!(folder.run("Io --allow-write").code, 0);
    let written = ["out/one.json", "many.json", "rows.csv", "note.txt"].map(|name| folder.read(name));
    assert_eq!(written, ["{\"n\":[1]}", "1\n\"b\"\n", "n\n1\n\"b\"%2\n", "text"]);
}

#[test]
fn a_spec_runs_programs_only_when_allowed() {
    let folder = assuming(&[
        r#"IOExecTemplate(<<IOEnv.SELF, "eval", "%s + 1">>, <<"2">>) = [exitValue |-> 0, stdout |-> "3\n", stderr |-> ""]"#,
        r#"IOEnvExec([WORD |-> "up"], <<IOEnv.SELF, "eval", "IOEnv.WORD">>).stdout = "\"up\"\n""#,
        r#"IOExec(<<IOEnv.SELF, "Absent">>).exitValue = 150"#,
    ]);
    let run = |flags: &[&str]| CommandOutput::of(folder.command(PROGRAM).arg("Io").args(flags).env("SELF", PROGRAM));
    let (refused, allowed) = (run(&[]), run(&["--allow-exec"]));
    assert!(refused.code != 0 && refused.stdout.contains("--allow-exec"), "{refused:?}");
    assert_eq!(allowed.code, 0, "{allowed:?}");
}
