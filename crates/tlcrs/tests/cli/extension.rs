//! The command lines of the TLA+ extension for VS Code, and the lines that it reads in the output.

use crate::{CommandOutput, Folder};

const JAVA: &str = "-cp tla2tools.jar -XX:+UseParallelGC -DTLA-Library=";
const COUNT: &str =
    "---- MODULE Count ----\nEXTENDS Naturals\n(* --algorithm Count {\nvariable n = 0;\n{ n := n + 1 } } *)\n====\n";

fn java(folder: &Folder, line: &str) -> CommandOutput {
    folder.run(&format!("{JAVA} {line}"))
}

/// Stdout with `.` for the folder, which must be named by its absolute path.
fn output(folder: &Folder, run: &CommandOutput) -> String {
    let paths = [folder.path().canonicalize().unwrap(), folder.path().to_owned()];
    let text = paths.iter().fold(run.stdout.clone(), |text, path| text.replace(&path.display().to_string(), "."));
    text.replace(env!("CARGO_PKG_VERSION"), "X")
}

#[test]
fn the_version_is_on_stderr_and_new_enough() {
    assert!(Folder::new("").run("-version").stderr.contains("version \"21\""));
}

#[test]
fn each_message_follows_the_line_that_names_its_file() {
    let folder = Folder::new("");
    folder.write("Top.tla", "---- MODULE Top ----\nEXTENDS Part, Naturals\nB == Missing\n====");
    let mut transcript = String::new();
    for part in ["A == Len(1)", "A == {1, 2\nC == (", "Missing == 1\nVARIABLE B"] {
        folder.write("Part.tla", format!("---- MODULE Part ----\n{part}\n===="));
        let run = java(&folder, "tla2sany.SANY Top.tla");
        assert_eq!((run.code, &*run.stderr), (150, ""), "it reads stderr as a part of the last message");
        transcript += &(output(&folder, &run) + "--------\n");
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn a_check_lists_its_files_even_if_they_have_errors() {
    let folder = Folder::new("SPECIFICATION Spec");
    let check = || java(&folder, "tlc2.TLC Lamp.tla -tool -modelcheck -fp 7 -workers 1 -coverage 1");
    assert!(output(&folder, check().ends(0, "STARTMSG 2193")).contains("\nParsing file ./Lamp.tla\n"));
    folder.write("Lamp.tla", "---- MODULE Lamp ----\nA == )\n====");
    let text = output(&folder, check().ends(150, "STARTMSG 3002"));
    assert!(
        text.contains("Parsing file ./Lamp.tla\n***Parse Error***\nError at line 2, column 6 of module Lamp: "),
        "{text}"
    );
}

#[test]
fn a_trace_is_dumped_in_tlcs_binary_format() {
    let folder = Folder::new("SPECIFICATION Spec INVARIANT Dim");
    for _ in 0..2 {
        java(&folder, "tlc2.TLC Lamp.tla -tool -dumptrace tlc t.tlc").ends(12, "\"CounterExample written: t.tlc\"");
    }
    let read = r#"LET t == IODeserialize("t.tlc", TRUE) IN <<"level" \in t.vars, {s[2].level : s \in t.counterexample.state}>>"#;
    CommandOutput::of(folder.command(crate::PROGRAM).args(["eval", read])).ends(0, "<<TRUE, {0, 1, 2}>>");
    folder.write("Lamp.cfg", "CONSTANT Top = 2 SPECIFICATION Spec");
    folder.run("Lamp -dumptrace tlc t.tlc").ends(0, "No error");
    assert!(!folder.path().join("t.tlc").exists(), "an earlier run's trace does not stay");
}

#[test]
fn a_trace_that_the_format_cannot_hold_keeps_its_verdict() {
    let folder = Folder::new("");
    folder.write("Wide.tla", "---- MODULE Wide ----\nVARIABLE x\nInit == x = \"∀\"\nNext == x' = x\nNo == x # x\n====");
    folder.write("Wide.cfg", "INIT Init NEXT Next INVARIANT No");
    folder.run("Wide -dumptrace tlc t.tlc").ends(12, "t.tlc is not written: TLC's binary format cannot hold");
}

#[test]
fn the_translator_reports_in_pcal_transs_layout() {
    let folder = Folder::new("");
    let translate = |file: &str| java(&folder, &format!("pcal.trans -reportLabels -nocfg {file}"));
    translate("Lamp.tla").ends(255, "\n -- Beginning of algorithm string --algorithm not found.\n");
    folder.write("Count.tla", COUNT.replace("n := n + 1", "goto far"));
    translate("Count.tla").ends(255, "Unrecoverable error:\n -- ").ends(255, " at line 5, column 8.\n");
    folder.write("Count.tla", COUNT);
    translate("Count.tla").ends(0, "The following labels were added:\n  Lbl_1 at line 5, column 3\n");
}

/// The extension asks before it writes over a translation of which it reads that it was edited.
#[test]
fn a_change_since_the_translation_is_told_in_the_expected_phrases() {
    let folder = Folder::new("");
    folder.write("Count.tla", COUNT);
    java(&folder, "pcal.trans -nocfg Count.tla").ends(0, "written");
    let translated = folder.read("Count.tla");
    let (algorithm, translation) = (("n := n + 1", "n := 2"), ("n' = n + 1", "n' = 3"));
    for (edits, phrases) in [
        (&[][..], [false, false, false]),
        (&[algorithm], [true, false, false]),
        (&[translation], [false, true, false]),
        (&[algorithm, translation], [false, true, true]),
    ] {
        folder.write("Count.tla", edits.iter().fold(translated.clone(), |text, (old, new)| text.replace(old, new)));
        let run = java(&folder, "tla2sany.SANY Count.tla");
        let found = ["has changed since", "TLA+ translation", "have changed since the last translation"];
        assert_eq!(found.map(|phrase| run.stdout.contains(phrase)), phrases, "{}", run.stdout);
    }
}

#[test]
fn its_formatter_is_fmt() {
    let folder = Folder::new("");
    folder.write("M.tla", "---- MODULE M ----\nA==1\n====");
    java(&folder, "formatter.Main -v ERROR M.tla Lamp.tla").ends(1, "in place");
    java(&folder, "formatter.Main -v ERROR M.tla M.tla").ends(0, "");
    assert!(folder.read("M.tla").contains("A == 1"));
}
