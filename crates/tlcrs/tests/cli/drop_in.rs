//! Command lines written for TLC and for Java.

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

#[test]
fn every_spelling_is_the_same_check() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.write("Other.cfg", "CONSTANT Top = 3 INIT Init NEXT Up");
    for line in [
        "check Lamp.tla -config Other.cfg -deadlock",
        "--deadlock --config=Other.cfg Lamp",
        "-workers 1 -workers auto -deadlock -deadlock -config Other Lamp",
        "-Xss4m check -Dtlc2.tool.impl.Tool.cdot=true -deadlock -config Other Lamp",
        "-metadir m -cleanup -fp 1 -fpmem .5 -checkpoint 0 -noTE -deadlock -config Other Lamp",
        "-note -postcondition TRUE -dumptrace json trace.json -deadlock -config Other Lamp",
        "-jar /nowhere/tla2tools.jar -deadlock -config Other.cfg Lamp.tla",
        "-Xmx4g -XX:+UseParallelGC -cp a.jar tlc2.TLC -deadlock -config Other.cfg Lamp.tla",
    ] {
        folder.run(line).ends(0, "4 distinct states found");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 3, "a run leaves no files");
}

#[cfg(unix)]
#[test]
fn a_link_named_java_is_enough() {
    let folder = Folder::new("SPECIFICATION Spec");
    let java = folder.path().join("java");
    std::os::unix::fs::symlink(PROGRAM, &java).unwrap();
    let run = |line: &str| CommandOutput::of(folder.command(&java).args(line.split(' ')));
    run("-jar tla2tools.jar Lamp.tla").ends(0, SUCCESS);
    run("-cp tla2tools.jar tla2sany.SANY Lamp.tla").ends(0, "Semantic processing of module Lamp");
    run("-version").ends(0, "tlcrs");
    run("Lamp").ends(1, "cannot run the Java class Lamp");
}

#[test]
fn what_would_change_the_result_is_refused() {
    let folder = Folder::new("SPECIFICATION Spec");
    for (line, reason) in [
        ("-cp tla2tools.jar tla2tex.TLA Lamp.tla", "tla2tex.TLA"),
        ("-jar plantuml.jar Lamp.tla", "plantuml.jar"),
        ("-dfid 5 Lamp", "does not deepen iteratively"),
        ("-recover states -simulate Lamp", "cannot be used with"),
        ("--memory lots Lamp", "as in 512M"),
        ("-lncheck off Lamp", "take the property out"),
        ("-simulate stats=full Lamp", "num and file"),
        ("-dump dot,constrained graph Lamp", "`constrained` is not supported"),
        ("-dumpTrace dot trace.dot Lamp", "json, tla and tlc"),
        ("-workers 0 Lamp", "from 1 to"),
        ("-dedlock Lamp", "--deadlock"),
        ("Lamp -fpmem", "needs a value"),
    ] {
        assert_eq!(folder.run(line).ends(1, reason).stdout, "");
    }
}

#[test]
fn flags_add_to_the_config() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("Lamp -c Top=2+3").ends(0, "12 distinct states found");
    folder.run("Lamp -inv level#1").ends(12, "Invariant level#1 is violated.");
}

#[test]
fn modules_are_found_in_libraries() {
    let folder = Folder::new("");
    folder.write("lib/Facts.tla", "---- MODULE Facts ----\nFact == TRUE\n====");
    folder.write("User.tla", "---- MODULE User ----\nEXTENDS Facts\nASSUME Fact\n====");
    folder.write("User.cfg", "");
    folder.run("User").ends(150, "Facts");
    folder.run("-DTLA-Library=lib User").ends(0, SUCCESS);
    folder.run("-DTLA-Library=lib -jar tla2tools.jar User").ends(0, SUCCESS);
    folder.run("-cp lib tlc2.TLC User").ends(0, SUCCESS);
    CommandOutput::of(folder.command(PROGRAM).arg("User").env("TLA_LIBRARY", "lib")).ends(0, SUCCESS);
}

#[test]
fn missing_files_have_tlcs_codes() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("Absent.tla").ends(150, "Absent");
    folder.run("Lamp -config Absent.cfg").ends(255, "Absent.cfg");
}

#[test]
fn files_as_editors_save_them_give_the_same_trace() {
    let folder = Folder::new("SPECIFICATION Spec\nINVARIANT Dim\n");
    let trace = || {
        let run = folder.run("Lamp");
        let (_, from_error) = run.ends(12, "State 3").stdout.split_once("Error:").unwrap();
        from_error.split_once("Finished in").unwrap().0.to_owned()
    };
    let clean = trace();
    for name in ["Lamp.tla", "Lamp.cfg"] {
        let text = folder.read(name).trim_end().replace("\r\n", "\n").replace('\n', " \t\r\n");
        folder.write(name, format!("\u{feff}{text}"));
    }
    assert_eq!(trace(), clean);
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let folder = Folder::new("SPECIFICATION Spec");
    let text = format!("\u{feff}{}", folder.read("Lamp.tla"));
    folder.write("Lamp.tla", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.run("Lamp").ends(150, "UTF-");
}

#[test]
fn utf_16_without_a_byte_order_mark_is_named_as_the_cause() {
    for (file, code) in [("Lamp.tla", 150), ("Lamp.cfg", 255)] {
        let folder = Folder::new("SPECIFICATION Spec");
        let wide: Vec<u8> = folder.read(file).encode_utf16().flat_map(u16::to_le_bytes).collect();
        folder.write(file, wide);
        folder.run("Lamp").ends(code, "is not saved as UTF-8");
    }
}
