//! `tlcrs translate`, `pcal.trans`, and checks of modules whose translation is missing or stale.

use std::fs;

use crate::{Folder, SUCCESS};

const COUNT: &str = "---- MODULE Count ----
EXTENDS Naturals
(* --algorithm Count {
  variables n = 0, spare;
  process (P \\in {1, 2}) { add: n := n + 1 }
} *)
Small == n <= 2
====
";

fn count() -> Folder {
    let folder = Folder::new("");
    folder.write("Count.tla", COUNT);
    folder.write("Count.cfg", "SPECIFICATION Spec\nCONSTANT defaultInitValue = defaultInitValue\nINVARIANT Small\n");
    folder
}

fn translated() -> Folder {
    let folder = count();
    folder.run("translate Count.tla").ends(0, "Translated Count.tla");
    folder
}

#[track_caller]
fn edit(folder: &Folder, old: &str, new: &str) {
    let text = folder.read("Count.tla");
    assert!(text.contains(old), "no {old:?} in\n{text}");
    folder.write("Count.tla", text.replacen(old, new, 1));
}

#[test]
fn an_edited_algorithm_is_checked_and_not_its_old_translation() {
    let folder = translated();
    assert!(!folder.run("Count").ends(0, SUCCESS).stdout.contains("Warning"));
    edit(&folder, "n := n + 1", "n := n + 2");
    let before = folder.read("Count.tla");
    folder.run("Count").ends(12, "the translation in this file is stale");
    folder.run("translate --check Count").ends(20, "-             /\\ n' = n + 1\n+             /\\ n' = n + 2\n");
    assert_eq!(folder.read("Count.tla"), before);
    folder.run("translate Count").ends(0, "Translated");
    folder.run("translate --check Count.tla Lamp.tla").ends(0, "Count.tla is up to date\nLamp.tla has no algorithm");
}

#[test]
fn a_translation_that_was_edited_by_hand_is_checked_and_kept() {
    let folder = translated();
    edit(&folder, "n' = n + 1", "n' = n + 5");
    let before = folder.read("Count.tla");
    folder.run("Count").ends(12, "it has `5` where the algorithm gives `/\\ n' = n + 1`");
    folder.run("translate Count").ends(255, "edited by hand");
    assert_eq!(folder.read("Count.tla"), before);
    folder.run("translate --force Count").ends(0, "Translated");
    folder.run("Count").ends(0, SUCCESS);
}

#[test]
fn places_are_those_in_the_file() {
    let folder = count();
    edit(&folder, "n <= 2", "n <= 1");
    folder.run("Count").ends(12, "State 2: <add(1) line 5, col 28 to line 5, col 30 of module Count>");
    edit(&folder, "n <= 1", "m <= 1");
    edit(&folder, "n + 1", "n + step");
    let run = folder.run("parse Count");
    run.ends(150, "line 5, col 42 to line 5, col 45 of module Count");
    run.ends(150, "line 7, col 10 to line 7, col 10 of module Count").ends(150, "Small == m <= 1");
}

#[test]
fn an_algorithm_with_errors_leaves_its_file_alone() {
    let folder = count();
    edit(&folder, "add: n := n + 1", "n := 1; n := 2");
    let before = folder.read("Count.tla");
    folder.run("translate Count").ends(255, "the first statement of a process").ends(255, "first assigned here");
    folder.run("Count").ends(150, "the first statement of a process").ends(150, "first assigned here");
    assert_eq!(folder.read("Count.tla"), before);
    folder.run("translate -label -labelRoot Step Count").ends(0, "Translated");
    assert!(folder.read("Count.tla").contains("Step2(self) =="));
}

#[test]
fn the_rest_of_the_file_keeps_its_bytes() {
    let folder = count();
    let (head, tail) = (&b"\xEF\xBB\xBFcaf\xE9\r\n"[..], &b"caf\xE8 \xFF"[..]);
    folder.write("Count.tla", [head, COUNT.replace('\n', "\r\n").as_bytes(), tail].concat());
    folder.run("translate Count").ends(0, "Translated");
    let expected = translated().read("Count.tla").replace('\n', "\r\n");
    assert_eq!(fs::read(folder.path().join("Count.tla")).unwrap(), [head, expected.as_bytes(), tail].concat());
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = count();
    let (file, link) = (folder.path().join("Count.tla"), folder.path().join("Link.tla"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o664)).unwrap();
    symlink(&file, &link).unwrap();
    folder.run("translate Link.tla").ends(0, "Translated");
    assert!(link.is_symlink() && folder.read("Count.tla").contains("BEGIN TRANSLATION"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn pcal_trans_writes_the_top_of_the_config() {
    let folder = count();
    folder.write("Count.cfg", "INVARIANT Small\n");
    let own = "CONSTANT defaultInitValue = defaultInitValue\n\\* Add statements after this line.\nINVARIANT Small\n";
    folder
        .run("-cp tla2tools.jar:. pcal.trans -termination -lineWidth 100 Count.tla")
        .ends(0, "New file Count.cfg written.");
    assert_eq!(folder.read("Count.cfg"), format!("SPECIFICATION Spec\nPROPERTY Termination\n{own}"));
    assert_eq!(folder.read("Count.old"), COUNT);
    folder.run("Count").ends(0, SUCCESS);

    folder.run("-cp tla2tools.jar pcal.trans -nocfg -nof Count").ends(0, "New file Count.tla written.");
    folder.run("Count").ends(13, "Stuttering");
    folder.run("-Xmx1g -cp tla2tools.jar pcal.trans Count").ends(0, "written");
    assert_eq!(folder.read("Count.cfg"), format!("SPECIFICATION Spec\n{own}"));
    folder.run("-cp tla2tools.jar pcal.trans -wf -sf Count").ends(1, "cannot be used with");
    folder.run("-cp tla2tools.jar pcal.trans Lamp").ends(255, "has no PlusCal algorithm");
}

#[test]
fn mutants_are_made_of_a_translation_in_memory() {
    let folder = count();
    folder.write("Twice.mutation", "property: Small\nwhy: it counts double\n\n@@ add\n- n + 1\n+ n + 2\n");
    folder.run("mutate Count.tla Twice.mutation").ends(0, "1 of 1");
}
