//! `tlcrs fmt`. The layout itself is tested in its crate.

use std::fs;

use super::{CommandOutput, Folder, PROGRAM};

const UNTIDY: &str = "---- MODULE A ----\nX==  1\n====\n";

#[test]
fn check_shows_a_diff_and_writes_nothing() {
    let folder = Folder::new("");
    folder.write("A.tla", UNTIDY);
    folder.run("fmt --check A.tla").ends(20, "-X==  1\n-====\n+");
    assert_eq!(folder.read("A.tla"), UNTIDY);
    folder.run("fmt A").ends(0, "Formatted A.tla");
    assert!(folder.read("A.tla").contains("\nX == 1\n"));
    assert_eq!(folder.run("fmt --check A.tla").ends(0, "").stdout, "");
}

#[test]
fn a_folder_is_searched_and_a_broken_module_stops_no_other() {
    let folder = Folder::new("");
    let broken = UNTIDY.replace('1', "(");
    folder.write("specs/A.tla", &broken);
    let others = ["specs/deep/A.tla", "specs/.hidden/A.tla", "specs/A.toolbox/A.tla", "specs/A.txt"];
    others.iter().for_each(|name| folder.write(name, UNTIDY));
    folder.run("fmt specs").ends(150, "specs/A.tla");
    assert_eq!(folder.read("specs/A.tla"), broken);
    assert_eq!(others.map(|name| folder.read(name) == UNTIDY), [false, true, true, true]);
    folder.run("fmt specs/A.txt").ends(255, "is not a .tla file");
    folder.run("fmt --check Absent.tla").ends(255, "cannot read");
}

#[test]
fn stdin_goes_to_stdout() {
    let folder = Folder::new("");
    folder.write("A.tla", UNTIDY);
    let input = fs::File::open(folder.path().join("A.tla")).unwrap();
    let output = CommandOutput::of(folder.command(PROGRAM).args(["fmt", "-"]).stdin(input));
    folder.run("fmt A.tla");
    assert_eq!((output.code, output.stdout), (0, folder.read("A.tla")));
}

#[test]
fn bytes_that_are_not_utf8_stay() {
    let folder = Folder::new("");
    folder.write("A.tla", b"---- MODULE A ----\nX==1   \\* caf\xE9 \xEF\xBF\xBD na\xEFve\n====\n");
    folder.run("fmt A.tla").ends(0, "Formatted");
    let (bytes, line) = (fs::read(folder.path().join("A.tla")).unwrap(), b"X == 1 \\* caf\xE9 \xEF\xBF\xBD na\xEFve\n");
    assert!(bytes.windows(line.len()).any(|window| window == line));
}

/// The message of an `assert` has its line, so that algorithm must not move.
#[test]
fn a_translation_stays_current() {
    for (statement, is_tidied_above) in [("skip", true), ("assert n = 1", false)] {
        let folder = Folder::new("");
        let algorithm = format!("(* --algorithm A {{ variable n = 1; {{ a: {statement} }} }} *)");
        folder.write("A.tla", format!("---- MODULE A ----\n\n\nEXTENDS\nTLC\n{algorithm}\nInv==n=1\n====\n"));
        folder.run("translate A.tla").ends(0, "Translated");
        folder.run("fmt A.tla").ends(0, "Formatted");
        let text = folder.read("A.tla");
        assert!(text.contains("Inv == n = 1") && text.contains("EXTENDS TLC") == is_tidied_above, "{text}");
        folder.run("translate A.tla").ends(0, "is up to date");
        folder.run("fmt --check A.tla").ends(0, "");
    }
}
