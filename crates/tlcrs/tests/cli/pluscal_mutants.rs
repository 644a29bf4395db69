//! Mutations of a PlusCal algorithm's own text.

use crate::Folder;

const LATCH: &str = include_str!("specs/Latch.tla");

const MUTATIONS: [(&str, &str); 8] = [
    ("await", "property: Alone\n@@ take:\n- await /\\ Free\n-       /\\ turns < 1;\n+ skip;"),
    ("bullet", "property: Alone\n@@ P:\n- /\\ Free\n+ /\\ TRUE\n+ /\\ inside < 2"),
    ("label", "property: Alone\n@@ P:\n- locked := TRUE; enter:\n+ enter: locked := TRUE;"),
    ("fairness", "property: Served\n@@ P:\n- fair+ process\n+ process"),
    ("mark", "property: Served\n@@ Latch!enter:\n- enter:\n+ enter:-"),
    ("bare", "property: Served\n@@ Release\n- locked := FALSE\n+ skip"),
    ("define", "property: Alone\n@@ Free\n- ~locked\n+ TRUE\n@@ leave\n- skip\n+ turns := 0"),
    ("translation", "property: Alone\n@@ take\n- locked' = TRUE\n+ locked' = FALSE"),
];

fn latch(text: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("Latch.tla", text);
    folder.write("Latch.cfg", "SPECIFICATION Spec\nINVARIANT Alone\nPROPERTY Served");
    folder
}

/// The module with each kind of translation that leaves the algorithm to be checked.
fn forms() -> Vec<(&'static str, String)> {
    const MARKERS: &str = "\\* BEGIN TRANSLATION\n\\* END TRANSLATION\n";
    let translated = |text: &str, command: &str| {
        let folder = latch(text);
        assert_eq!(folder.run(command).code, 0);
        folder.read("Latch.tla")
    };
    let marked = LATCH.replace("Served ==", &format!("{MARKERS}Served =="));
    let above = LATCH.replace("(* --algorithm", &format!("{MARKERS}(* --algorithm"));
    let unsummed = translated(&marked, "-cp tla2tools.jar pcal.trans -nocfg Latch");
    assert!(unsummed.contains("VARIABLES") && !unsummed.contains("chksum"));
    let older = translated(&LATCH.replace("inside + 1", "inside + 0"), "translate Latch");
    vec![
        ("no translation", LATCH.to_owned()),
        ("checksums", translated(LATCH, "translate Latch")),
        ("no checksums", unsummed.clone()),
        ("no checksums, CRLF and a BOM", format!("\u{FEFF}{}", unsummed.replace('\n', "\r\n"))),
        ("stale", older.replacen("inside + 0", "inside + 1", 1)),
        ("empty markers above", above),
    ]
}

#[test]
fn an_edit_of_the_algorithm_takes_effect_whatever_translation_the_file_has() {
    for (form, text) in forms() {
        let folder = latch(&text);
        MUTATIONS.iter().for_each(|(name, text)| folder.write(&format!("pairs/{name}.mutation"), text));
        let run = folder.run("mutate Latch.tla pairs --export out");
        assert!(run.code == 0 && run.stdout.contains("8 of 8"), "{form}\n{}", run.transcript());
        let run = folder.run("test out");
        assert_eq!(run.code, 0, "{form}\n{}", run.transcript());
        assert_eq!(folder.read("Latch.tla"), text);
    }
}

#[test]
fn automatic_mutants_are_of_the_algorithm() {
    let in_memory = latch(LATCH).run("mutate Latch.tla --auto -workers 1");
    in_memory.snapshot("pluscal_auto");
    for (form, text) in &forms()[1..3] {
        assert_eq!(latch(text).run("mutate Latch.tla --auto").stdout, in_memory.stdout, "{form}");
    }
}

#[test]
fn an_await_that_assigns_is_neither_dropped_nor_negated() {
    let text = LATCH.replace("(* --algorithm", "VARIABLE ghost\n(* --algorithm");
    let text = text.replace("         Release();", "         Release(); await ghost' = ghost;");
    let text =
        text.replace("Served ==", "Whole == ghost = 0 /\\ Init /\\ [][UNCHANGED ghost /\\ Next]_vars\nServed ==");
    let folder = latch(&text);
    folder.write("Latch.cfg", "SPECIFICATION Whole\nINVARIANT Alone");
    let run = folder.run("mutate Latch.tla --auto");
    run.ends(0, "drop `await /\\ Free");
    assert!(!run.stdout.contains("ghost' = ghost`") && !run.stdout.contains("fairness"), "{}", run.stdout);
}

#[test]
fn written_mutations_are_pairs() {
    let folder = latch(LATCH);
    folder.run("mutate Latch.tla --auto --write pairs").ends(0, "Wrote 2 mutations");
    assert!(folder.read("pairs/Served.mutation").contains(":\n-"));
    folder.run("mutate Latch.tla pairs").ends(0, "2 of 2");
}

#[test]
fn a_mutant_keeps_the_options_of_the_files_translation() {
    let folder = latch(&LATCH.replace("fair+ ", "").replace(":+", ": "));
    folder.run("translate -wf Latch").ends(0, "Translated");
    folder.write("Harmless.mutation", "property: Served\n@@ leave:\n- skip\n+ turns := 0");
    folder.run("mutate Latch.tla Harmless.mutation").ends(20, "Served holds in the mutant too");
}

#[test]
fn an_edit_that_cannot_take_effect_is_refused() {
    let folder = latch(LATCH);
    let refused = |edits: &str, reason: &str| {
        folder.write("Bad.mutation", format!("property: Alone\n{edits}"));
        folder.run("mutate Latch.tla Bad.mutation").ends(20, reason);
    };
    refused(
        "@@ take:\n- TRUE\n+ FALSE\n@@ enter\n- inside'\n+ locked'",
        "both an algorithm and, in enter, its translation",
    );
    refused("@@ Latch:\n- inside <= 1\n+ FALSE", "it edits Alone itself");
    refused("@@ P:\n- take:", "the mutant's algorithm has an error: missing label");
    refused("@@ Latch:\n- --algorithm", "no longer has an algorithm");
    refused("@@ wait:\n- skip", "no algorithm has a label, a process, a procedure or a macro wait");
    refused("@@ enter\n- inside := inside + 2", "The nearest match is at Latch.tla:18:10");
    folder.run("translate Latch").ends(0, "Translated");
    folder.write("Latch.tla", folder.read("Latch.tla").replace("turns[self] < 1", "turns[self] < 2"));
    refused("@@ take:\n- TRUE\n+ FALSE", "the algorithm in Latch.tla is not what is checked");
}

#[test]
fn lines_are_those_of_the_file() {
    let folder = latch(LATCH);
    folder.write("Latch.cfg", "SPECIFICATION Spec\nINVARIANT Bounded");
    folder.write("pairs/a.mutation", "property: Bounded\n@@ enter:\n- inside + 1\n+ \"one\"");
    folder.write("pairs/b.mutation", "property: Bounded\n@@ enter\n- inside + 1\n+ \"one\"");
    folder.write("pairs/c.mutation", "property: Bounded\n@@ leave\n- inside - 1\n+ inside \\div 0");
    let run = folder.run("mutate Latch.tla pairs --html page.html");
    assert_eq!(run.stdout.matches("(line 27, col 12 to line 27, col 26 of module Latch)").count(), 2, "{run:?}");
    run.ends(20, "(line 19, col 21 to line 19, col 30 of module Latch)");
    let page = folder.read("page.html");
    assert!(page.contains("data-number=\"27\">Bounded ==") && !page.contains("TRANSLATION"), "{page}");
    assert!(page.contains("data-number=\"19\">  leave:+ inside := <mark class=\"bad\">inside - 1</mark>;"), "{page}");
}
