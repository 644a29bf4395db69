//! Neither the disk nor another fingerprint function changes a result.

use crate::{Folder, SUCCESS};

#[test]
fn a_search_on_the_disk_has_the_same_result() {
    for (config, trips, code) in [
        ("", 400, 0),
        ("INVARIANT NeverFullAtTheEnd", 400, 12),
        ("PROPERTY Arrives", 40, 0),
        ("PROPERTY EndsEmpty", 40, 13),
    ] {
        let folder = Folder::ferry(&format!("SPECIFICATION Spec {config}"));
        let line = format!("Ferry -c Trips={trips}");
        let spilled = folder.run(&format!("-Xmx1m {line} -metadir scratch"));
        spilled.ends(code, "goes on with the disk in scratch");
        assert_eq!(spilled.result(), folder.run(&line).result());
        assert_eq!(folder.path().join("scratch").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn what_cannot_spill_is_named() {
    let folder = Folder::ferry("SPECIFICATION Spec PROPERTY Arrives");
    let run = folder.run("Ferry -c Trips=4000 --memory 1M");
    run.ends(30, "the nodes of the graph for liveness do not fit in 1.00 MiB");
    run.ends(30, "states left on queue");
}

#[test]
fn an_evaluation_that_would_fill_the_machine_is_ended() {
    let folder = Folder::new("");
    let rows = "[a \\in 1..30000 |-> {<<a, b>> : b \\in 1..1000}]";
    let text = format!("EXTENDS Naturals\nVARIABLE x\nInit == x = {rows}\nNext == x' = x");
    folder.write("Huge.tla", format!("---- MODULE Huge ----\n{text}\n===="));
    folder.write("Huge.cfg", "INIT Init NEXT Next");
    folder.run("Huge --memory 16M").ends(30, "it ran out of memory");
}

#[test]
fn a_scratch_folder_that_cannot_be_made_is_an_error() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    let run = folder.run("Ferry -c Trips=400 --memory 1M -metadir Ferry.cfg/x");
    run.ends(255, "cannot write in the -metadir Ferry.cfg/x");
}

#[test]
fn every_fingerprint_function_finds_the_same_states() {
    for config in ["PROPERTY EndsEmpty", "SYMMETRY AnyCrate", "VIEW WithoutLog", ""] {
        let folder = Folder::ferry(&format!("SPECIFICATION Spec {config}"));
        let usual = folder.run("Ferry -c Trips=30");
        for flags in ["-fp 1", "--fingerprint-bits 128", "-fp 2 --fingerprint-bits 128 -Xmx1m"] {
            let other = folder.run(&format!("Ferry -c Trips=30 {flags}"));
            assert_eq!(other.result(), usual.result(), "{config} {flags}");
        }
    }
    let wide = Folder::ferry("SPECIFICATION Spec").run("Ferry --fingerprint-bits 128");
    wide.ends(0, SUCCESS).ends(0, "E-33");
}

#[test]
fn each_function_gives_every_state_another_fingerprint() {
    let folder = Folder::ferry("SPECIFICATION Spec");
    let mut all = std::collections::HashSet::new();
    for function in 0..3 {
        folder.run(&format!("Ferry -fp {function} -dump dot graph")).ends(0, SUCCESS);
        let graph = folder.read("graph.dot");
        all.extend(graph.lines().filter_map(|line| line.split_once(" [label")?.0.parse::<i128>().ok()));
    }
    assert_eq!(all.len(), 3 * 784);
}
