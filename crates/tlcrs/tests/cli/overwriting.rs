//! No output replaces an input or another output, and no report outlives its run.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::inputs::reader;
use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

const FLAGS: [&str; 6] = ["--json", "--junit", "--html", "--itf", "-userFile", "-dumpTrace json"];
const REFUSAL: &str = "would overwrite";

/// It reads `bad.json` in its last state, by a name that its text does not hold.
fn late_reader() -> Folder {
    reader(
        r#"LOCAL INSTANCE Sequences Inv == x = 9 => ToString(JsonDeserialize("bad" \o IF x = 9 THEN ".json" ELSE "")) # """#,
    )
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Asserts that a command is refused, and leaves the file and the folder as they were.
#[track_caller]
fn spares(folder: &Folder, file: &str, line: &str, code: i32, text: &str) {
    let before = (folder.read(file), names(folder));
    folder.run(line).ends(code, text);
    assert_eq!((folder.read(file), names(folder)), before, "{line}");
}

fn is_red(junit: &str) -> bool {
    junit.contains("<failure") || junit.contains("<error")
}

#[test]
fn no_flag_writes_over_a_module_or_the_config() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.write("Top.tla", "---- MODULE Top ----\nEXTENDS Lamp\n====");
    folder.write("small.cfg", folder.read("Lamp.cfg"));
    for file in ["Top.tla", "Lamp.tla", "small.cfg"] {
        for flag in ["-userFile", "-dumpTrace tla"] {
            for spelling in [file, &format!("./nowhere/../{file}")] {
                spares(&folder, file, &format!("Top -config small {flag} {spelling}"), 255, REFUSAL);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn links_are_seen_through_even_if_the_spec_does_not_parse() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.write("Top.cfg", folder.read("Lamp.cfg"));
    std::os::unix::fs::symlink("Lamp.tla", folder.path().join("soft")).unwrap();
    fs::hard_link(folder.path().join("Lamp.tla"), folder.path().join("hard")).unwrap();
    for flag in FLAGS {
        folder.write("Top.tla", "---- MODULE Top ----\nEXTENDS Lamp\n====");
        for link in ["soft", "hard"] {
            spares(&folder, "Lamp.tla", &format!("Top {flag} {link}"), 255, REFUSAL);
        }
        folder.write("Top.tla", "---- MODULE Top ----\nEXTENDS Lamp\n(((\n====");
        spares(&folder, "Lamp.tla", &format!("Top {flag} hard"), 150, "Top");
    }
    std::os::unix::fs::symlink("new.json", folder.path().join("dangling")).unwrap();
    folder.run("Lamp --json new.json -userFile dangling").ends(255, "--json and -userFile both name");
    folder.run("Lamp -deadlock --json /dev/null --junit /dev/null").ends(0, SUCCESS);
}

#[test]
fn no_flag_writes_over_a_data_file_however_late_it_is_read() {
    let (named, late) = (reader(r#"Inv == x = 9 => x # JsonDeserialize("bad.json")"#), late_reader());
    for flag in FLAGS {
        spares(&named, "bad.json", &format!("Reader --max-depth 2 {flag} ./bad.json"), 255, REFUSAL);
        spares(&late, "bad.json", &format!("Reader {flag} bad.json"), 255, REFUSAL);
    }
    for command in ["test Reader.cfg", "mutate Reader --auto"] {
        for flag in ["--json", "--junit"] {
            spares(&late, "bad.json", &format!("{command} {flag} bad.json"), 255, REFUSAL);
        }
    }
    let broken = reader("Inv == JsonDeserialize(IOEnv.DATA) (((");
    CommandOutput::of(broken.command(PROGRAM).args(["Reader", "--json", "bad.json"]).env("DATA", "bad.json"))
        .ends(150, "Reader");
    assert_eq!(broken.read("bad.json"), "99");
    // Not even if it is an earlier run's trace.
    late.run("Reader -inv x<3 -dumpTrace json trace.json").ends(12, "CounterExample written");
    fs::rename(late.path().join("trace.json"), late.path().join("bad.json")).unwrap();
    late.run("Reader").ends(0, SUCCESS);
    spares(&late, "bad.json", "Reader -dumpTrace json bad.json", 255, REFUSAL);
}

#[test]
fn no_flag_writes_over_a_mutation_a_checkpoint_or_another_output() {
    let folder = Folder::ferry("SPECIFICATION Spec INVARIANT NeverFullAtTheEnd");
    folder.write("defect", "property: NeverFullAtTheEnd\n");
    spares(&folder, "defect", "mutate Ferry defect --html defect", 255, REFUSAL);
    folder.write("lib.jar", "an archive");
    spares(&folder, "lib.jar", "-cp lib.jar tlc2.TLC Ferry --json lib.jar", 255, REFUSAL);
    folder.run("Ferry --json out --junit ./out").ends(255, "--json and --junit both name");
    assert!(is_red(&folder.read("out")));
    folder.run("Ferry -dump all -userFile all.dump").ends(255, "-dump and -userFile both name");
    folder.run("Ferry -metadir saved --max-depth 1").ends(30, "Checkpointing completed");
    folder.run("Ferry -recover saved --json saved/tlcrs.checkpoint").ends(255, REFUSAL);
    folder.run("Ferry -recover saved").ends(12, "Recovery completed");
    let writer = reader(r#"Inv == JsonSerialize("log.json", <<x>>)"#);
    writer.run("Reader --allow-write --json log.json").ends(255, REFUSAL);
}

const REPORTS: &str =
    "--json r.json --junit r.xml --html r.html --itf r.itf -dumpTrace json r.trace -dumpTrace tla R.tla";

/// Leaves every kind of report, each of which mentions `earlier`.
fn with_reports() -> Folder {
    let folder = late_reader();
    folder.write(
        "Old.tla",
        "---- MODULE Old ----\nVARIABLE earlier\nInit == earlier = 0\nNext == earlier = 1 /\\ earlier' = 2\n====",
    );
    folder.write("Old.cfg", "INIT Init NEXT Next");
    folder.run(&format!("Old {REPORTS}")).ends(11, "Deadlock");
    assert_eq!(stale(&folder).len(), 6);
    folder
}

fn stale(folder: &Folder) -> Vec<String> {
    let is_report = |name: &String| name.to_lowercase().starts_with("r.");
    names(folder).into_iter().filter(|name| is_report(name) && folder.read(name).contains("earlier")).collect()
}

#[test]
fn no_earlier_report_is_left_however_the_run_ends() {
    let endings = [
        ("Reader", 0),
        ("Reader --no-such-flag", 1),
        ("Reader -workers none", 1),
        ("Reader -dfid 3", 1),
        ("Absent", 150),
    ];
    for (line, code) in endings {
        let folder = with_reports();
        assert_eq!(folder.run(&format!("{line} {REPORTS}")).code, code, "{line}");
        assert_eq!(stale(&folder), [""; 0], "{line}");
        assert_eq!(is_red(&folder.read("r.xml")), code != 0, "{line}");
        assert!(code == 1 || names(&folder).iter().all(|name| !name.starts_with('.')), "{line}");
    }
}

#[test]
fn a_run_that_is_killed_leaves_a_red_junit_file_and_no_earlier_report() {
    let folder = with_reports();
    folder.write("Ferry.tla", include_str!("specs/Ferry.tla"));
    folder.write("Ferry.cfg", "CONSTANTS Crates = {a, b, c, d} Trips = 2000000000 SPECIFICATION Spec");
    let mut child =
        folder.command(PROGRAM).arg("Ferry").args(REPORTS.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let has_begun = lines.any(|line| line.starts_with("Finished computing"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(has_begun && stale(&folder).is_empty() && is_red(&folder.read("r.xml")));
}

#[test]
fn junit_is_red_whenever_the_exit_code_is() {
    let folder = reader(r#"Inv == x > 10 => x < 0"#);
    folder.write("none/.keep", "");
    folder.write("taken", "a file, where a folder is needed");
    for (line, code) in [
        ("Reader", 0),
        ("Reader --expect deadlock", 20),
        ("Reader --deny-warnings", 20),
        ("Reader -simulate num=1 --expect ok", 20),
        ("Reader --html taken/page.html", 255),
        ("Reader -inv x<3 --expect violated:x<3 --itf taken/trace", 255),
        ("test Reader.cfg", 0),
        ("test none", 1),
        ("test absent", 1),
        ("test Reader.cfg --json taken/r.json", 255),
        ("mutate Reader none --allow-unpaired", 20),
        ("mutate Absent --auto", 150),
        ("mutate Reader --auto --max-mutants 3 --export taken", 255),
    ] {
        let run = folder.run(&format!("{line} --junit r.xml"));
        assert_eq!((run.code, is_red(&folder.read("r.xml"))), (code, code != 0), "{line}\n{}", run.transcript());
    }
}
