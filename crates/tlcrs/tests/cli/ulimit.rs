//! Runs under the limits that a shell or a scheduler sets. `CommandOutput::of` fails if a signal ends one.
#![cfg(target_os = "linux")]

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

fn under(limit: &str, folder: &Folder, line: &str) -> CommandOutput {
    let script = format!("ulimit {limit} && exec \"$0\" \"$@\"");
    CommandOutput::of(folder.command("sh").args(["-c", &script, PROGRAM]).args(line.split_whitespace()))
}

#[test]
fn a_small_model_is_checked_in_a_small_address_space() {
    let folder = Folder::ferry("SPECIFICATION Spec PROPERTY Arrives");
    // The larger ones have room for 1 GiB, which the allocator would reserve at once, and for little else.
    for mebibytes in [400, 1100, 1200, 1300] {
        let limit = format!("-v {}", mebibytes << 10);
        under(&limit, &folder, "Ferry -c Trips=20 -workers 64").ends(0, SUCCESS);
        under(&limit, &folder, "test Ferry.cfg -workers 64 --max-time 5m").ends(0, "1 passed");
    }
}

#[test]
fn memory_that_the_system_refuses_ends_the_run_as_incomplete() {
    let folder = Folder::new("");
    // Each call takes so much stack that the limit on recursion is out of reach.
    let nested = format!("{}Hog(n + 1, s){}", "<<".repeat(40), ">>".repeat(40));
    let hogs = [
        "Hog(n, s) == IF Len(s) < 0 THEN 0 ELSE Hog(n + 1, s \\o s)",
        &format!("Hog(n, s) == IF n < 0 THEN 0 ELSE 1 + Len({nested})"),
    ];
    for (hog, mebibytes) in hogs.into_iter().zip([400, 300]) {
        let text = format!("EXTENDS Integers, Sequences\nRECURSIVE Hog(_, _)\n{hog}\nASSUME Hog(0, \"ab\") = 0");
        folder.write("Hog.tla", format!("---- MODULE Hog ----\n{text}\n===="));
        folder.write("Hog.cfg", "");
        under(&format!("-v {}", mebibytes << 10), &folder, "Hog --junit r.xml").ends(30, "it ran out of memory");
        assert!(folder.read("r.xml").contains("<error"));
    }
}

#[test]
fn a_file_that_grows_too_large_is_named() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    for (flags, message) in [
        ("-metadir saved --max-depth 9", "cannot write a checkpoint in saved"),
        ("-c Trips=400 --memory 1M", "scratch file"),
        ("-dump all", "cannot write all.dump"),
        ("--html page.html", "cannot write page.html"),
    ] {
        under("-f 4", &folder, &format!("Ferry {flags} --junit r.xml")).ends(255, message).ends(255, "File too large");
        assert!(folder.read("r.xml").contains("<error"), "{flags}");
    }
}
