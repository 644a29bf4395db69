//! `tlcrs mutate`

use std::process::Command;

use serde_json::Value;

use crate::{CommandOutput, Folder, PROGRAM};

const TANK: &str = include_str!("specs/Tank.tla");
const CONFIG: &str = "CONSTANT Top = 3\nSPECIFICATION Spec\nINVARIANTS Bounded Safe\nPROPERTY Fills\n";
const OVERFLOW: &str = "property: Bounded\n@@ Fill\n- level < Top\n+ level <= Top\n";
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn tank() -> Folder {
    let folder = Folder::new("");
    folder.write("Tank.tla", TANK);
    folder.write("Tank.cfg", CONFIG);
    folder
}

fn pair(mutation: impl AsRef<[u8]>) -> CommandOutput {
    let folder = tank();
    folder.write("one.mutation", mutation);
    folder.run("mutate Tank one.mutation --allow-unpaired")
}

fn json(run: &CommandOutput) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.transcript()))
}

fn shipped(line: &str) -> CommandOutput {
    CommandOutput::of(Command::new(PROGRAM).current_dir(REPOSITORY).args(line.split_whitespace()))
}

#[test]
fn the_shipped_pairs_are_killed() {
    shipped("mutate specs/AtomicCommit.tla -config configs/AtomicCommit.cfg mutations/AtomicCommit")
        .ends(0, "12 of 12 killed.");
    shipped("mutate specs/RetryLedger.tla -config configs/RetryFixed.cfg mutations/RetryLedger")
        .ends(0, "5 of 5 killed.");
}

#[test]
fn a_tautology_in_place_of_any_shipped_property_is_named() {
    let spec = std::fs::read_to_string(format!("{REPOSITORY}/specs/AtomicCommit.tla")).unwrap();
    let (folder, mutations) = (Folder::new(""), format!("{REPOSITORY}/mutations/AtomicCommit"));
    let config = std::fs::read(format!("{REPOSITORY}/configs/AtomicCommit.cfg")).unwrap();
    folder.write("AtomicCommit.cfg", config);
    for file in std::fs::read_dir(mutations).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let tautology = format!("\n{name} == revision = revision\nUnused ==");
        folder.write("AtomicCommit.tla", spec.replace(&format!("\n{name} =="), &tautology));
        let flags = ["mutate", "AtomicCommit", "--allow-unpaired", "--max-states", "10000", "--json", "-"];
        let run = CommandOutput::of(folder.command(PROGRAM).args(flags).arg(&file));
        let pair = &json(&run)["pairs"][0];
        assert_eq!((run.code, &pair["property"]), (20, &name.into()));
        assert!(pair["outcome"] == "survived" || pair["outcome"] == "undecided", "{pair}");
    }
}

#[test]
fn every_outcome_is_told_apart() {
    let folder = tank();
    folder.write("Tank.cfg", format!("{CONFIG}INVARIANTS Low Natural"));
    let pairs = [
        ("a-killed", OVERFLOW),
        ("b-survived", "property: Safe\nwhy: it never drains\n@@ Next\n- \\/ Drain"),
        ("c-control", "property: Low\n@@ Init\n- 0\n+ 1"),
        ("d-gone", "property: Bounded\n@@ Fill\n- level' = 2 + level\n+ TRUE"),
        ("e-twice", "property: Bounded\n@@ Drain\n- valve\n+ level"),
        ("f-renamed", "property: Bounded\n@@ Fil\n- 1\n+ 2"),
        ("g-unchecked", "property: Bonded\n@@ Fill\n- 1\n+ 2"),
        ("h-syntax", "property: Bounded\n@@ Fill\n- + 1\n+ + )"),
        ("i-error", "property: Bounded\n@@ Fill\n- + 1\n+ + \"one\""),
        ("j-itself", "property: Bounded\n@@ Bounded\n- Top\n+ 0"),
        ("k-endless", "property: Safe\n@@ Fill\n- /\\ level < Top"),
        ("l-deadlock", "property: Deadlock\n@@ Next\n- \\/ Drain"),
        ("m-liveness", "property: Fills\n@@ Spec\n- /\\ WF_vars(Fill)"),
    ];
    for (name, text) in pairs {
        folder.write(&format!("pairs/{name}.mutation"), text);
    }
    folder.run("mutate Tank pairs --junit out/pairs.xml").snapshot("pairs");
    let xml = folder.read("out/pairs.xml");
    assert_eq!((xml.matches("<testcase ").count(), xml.matches("<failure ").count()), (14, 11));
    assert_eq!(folder.read("Tank.tla"), TANK);
}

#[test]
fn only_the_named_property_kills() {
    // Bounded is violated first, and a deadlock would come before a violation of Safe.
    pair(OVERFLOW.replace("Bounded", "Safe")).ends(20, "Safe holds in the mutant too");
    pair("property: Safe\n@@ Next\n- \\/ Drain").ends(20, "1 survived");
}

#[test]
fn a_property_without_a_pair_fails_the_run() {
    let folder = tank();
    folder.write("pairs/one.mutation", OVERFLOW);
    folder.run("mutate Tank pairs").ends(20, "1 of 1 killed, 2 unpaired.");
    folder.run("mutate Tank pairs --allow-unpaired --traces").ends(0, "State 5: Fill\n    /\\ level = 4");
    folder.write("none/notes.txt", "");
    folder.run("mutate Tank none --allow-unpaired").ends(20, "no .mutation file");
    folder.run("mutate Tank missing").ends(1, "missing");
}

#[test]
fn a_spec_that_does_not_load_leaves_no_earlier_report() {
    let folder = tank();
    folder.write("one.mutation", OVERFLOW);
    folder.run("mutate Tank one.mutation --allow-unpaired --json r.json").ends(0, "killed");
    folder.write("Tank.tla", TANK.replace("Naturals", "Natural"));
    folder.run("mutate Tank one.mutation --json r.json").ends(150, "Natural");
    assert!(folder.read("r.json").contains("cannot find the module `Natural`"));
}

/// These files are as release 0.1 read and wrote them. Never edit them.
#[test]
fn files_of_version_1_still_open() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/mutations-v1");
    CommandOutput::of(tank().command(PROGRAM).args(["mutate", "Tank", stored])).ends(0, "4 of 4 killed.");
    pair(format!("version: 2\n{OVERFLOW}")).ends(20, "reads version 1 of the format, not `2`");
}

#[test]
fn files_may_be_saved_in_any_way() {
    let untidy = "\u{FEFF}property:\tBounded \r\n\r\n@@\tFill\r\n-\tlevel<Top\t\r\n+\tlevel ≤ Top \\* é";
    pair(untidy).ends(0, "5 states");
    pair(OVERFLOW.replace('\n', "\r")).ends(0, "5 states");

    let folder = tank();
    let reformatted = TANK.replace("level < Top", "level (* so far *)\n          < Top");
    folder.write("Tank.tla", format!("\u{FEFF}{}", reformatted.replace("    /\\", "\t∧").replace('\n', "\r\n")));
    folder.write("one.mutation", "property: Bounded\n@@ Fill\n- /\\ level < Top\n+ /\\ level <= Top\n+ /\\ TRUE");
    folder.run("mutate Tank one.mutation --allow-unpaired").ends(0, "5 states");
}

#[test]
fn a_malformed_file_is_broken_and_says_why() {
    let cases: [(&[u8], &str); 10] = [
        (b"", "no `property: Name`"),
        (b"\xff\x00\x01\xfe\xc3", "cannot read"),
        (b"property: Safe", "no edit"),
        (b"property: Safe\nproperty: Bounded", "line 2: a mutation has one property"),
        (b"proprety: Safe", "line 1: the fields are"),
        (b"property: Safe\n- 1", "line 2: a `-` line needs `@@ Name`"),
        (b"property: Safe\n@@ Fill\n+ 1", "line 3: a `+` line must follow"),
        (b"property: Safe\n@@ Fill\n- (* nothing *)", "no text to find"),
        (b"property: Safe\n@@ Fill\n- 1\n+ \"open", "in the `+` lines"),
        (b"property: Safe\n@@ Fill\n- + 1\n\n- level + 1", "two edits overlap"),
    ];
    for (text, message) in cases {
        pair(text).ends(20, message).ends(20, "1 broken");
    }
}

#[test]
fn an_edit_reaches_other_modules() {
    let folder = tank();
    folder.write("MC.tla", "---- MODULE MC ----\nEXTENDS Tank\n====");
    folder.write("bare.mutation", OVERFLOW);
    folder.write("qualified.mutation", OVERFLOW.replace("@@ ", "@@ Tank!"));
    folder.run("mutate MC -config Tank.cfg . --allow-unpaired -c Top=2 --export out").ends(0, "2 of 2");
    let config = "\\* expect: violated:Bounded\n\nSPECIFICATION Spec\nCONSTANT Top = 2\nINVARIANT Bounded\nCHECK_DEADLOCK FALSE\n";
    assert_eq!(folder.read("out/bare/MC.cfg"), config);
    assert_eq!(folder.read("out/bare/Tank.tla"), TANK.replace("level < Top", "level <= Top"));
    folder.run("test out").ends(0, "2 passed");
}

#[test]
fn an_export_never_overwrites_the_spec() {
    let folder = tank();
    folder.write("one/Tank.tla", TANK);
    folder.write("one.mutation", OVERFLOW);
    folder.run("mutate one/Tank -config Tank.cfg one.mutation --export .").ends(255, "would overwrite");
    assert_eq!(folder.read("one/Tank.tla"), TANK);
}

#[test]
fn an_export_keeps_symmetry_away_from_temporal_properties() {
    let folder = Folder::new("");
    let module = "---- MODULE Vote ----\nEXTENDS TLC\nCONSTANT S\nVARIABLE v\n\
                  Step == \\E s \\in S : v' = v \\cup {s}\n\
                  Spec == v = {} /\\ [][Step]_v /\\ WF_v(Step)\n\
                  Alike == Permutations(S)\nSafe == v \\subseteq S\nLive == <>(v = S)\n====";
    folder.write("Vote.tla", module);
    folder.write("Vote.cfg", "SPECIFICATION Spec CONSTANT S = {a, b} SYMMETRY Alike INVARIANT Safe PROPERTY Live");
    folder.write("m/Safe.mutation", "property: Safe\n@@ Step\n- {s}\n+ {0}");
    folder.write("m/Live.mutation", "property: Live\n@@ Step\n- v \\cup {s}\n+ {s}");
    folder.run("mutate Vote m --export out").ends(0, "2 of 2 killed");
    assert!(folder.read("out/Safe/Vote.cfg").contains("SYMMETRY"));
    assert!(!folder.read("out/Live/Vote.cfg").contains("SYMMETRY"));
}

#[test]
fn shards_divide_the_runs() {
    let folder = tank();
    let numbers = |flags: &str| -> Vec<u64> {
        let report = json(&folder.run(&format!("mutate Tank --auto --json - {flags}")));
        let mutants = report["mutants"].as_array().unwrap();
        mutants.iter().map(|mutant| mutant["number"].as_u64().unwrap()).collect()
    };
    let mut parts = ["1/3", "2/3", "3/3"].map(|shard| numbers(&format!("--shard {shard}"))).concat();
    parts.sort_unstable();
    assert_eq!(parts, numbers(""));

    let sample = numbers("--max-mutants 5");
    assert_eq!((sample.len(), &sample), (5, &numbers("--max-mutants 5")));
    assert_ne!(sample, numbers("--max-mutants 5 --seed 1"));

    folder.write("a.mutation", OVERFLOW);
    folder.write("b.mutation", "property: Safe\n@@ Next\n- \\/ Drain");
    folder.run("mutate Tank . --shard 1/2").ends(20, "1 of 1 killed in shard 1/2, 1 unpaired.");
    folder.run("mutate Tank . --shard 0/2").ends(1, "I from 1 to N");
}

#[test]
fn automatic_mutants_show_what_the_properties_miss() {
    let folder = tank();
    folder.write("Tank.cfg", format!("{CONFIG}INVARIANTS Natural Trivial"));
    let run = folder.run("mutate Tank --auto -workers 1");
    run.snapshot("auto");
    assert_eq!(run.stdout, folder.run("mutate Tank --auto -workers 3 --no-opt").stdout);
}

#[test]
fn written_and_exported_mutants_have_the_reported_verdicts() {
    let folder = tank();
    let ledger = format!("mutate {REPOSITORY}/specs/RetryLedger.tla -config {REPOSITORY}/configs/RetryFixed.cfg");
    let run = folder.run(&format!("{ledger} --auto --max-states 3000 --write pairs --export out --json -"));
    let report = json(&run);
    assert_eq!(report["never_fire"], serde_json::json!([]));
    let mutants = report["mutants"].as_array().unwrap();
    let weakened = |mutant: &&Value| mutant["description"] == "weaken `SF_vars(Receive(r))` to WF";
    assert_eq!(mutants.iter().find(weakened).unwrap()["outcome"], "killed");
    let decided = mutants.iter().filter(|mutant| mutant["outcome"] == "killed" || mutant["outcome"] == "survived");
    folder.run("test out").ends(0, &format!("{} passed, 0 failed", decided.count()));
    folder.run(&format!("{ledger} pairs")).ends(0, "5 of 5 killed.");
}

#[test]
fn write_keeps_a_file_that_it_did_not_write() {
    let folder = tank();
    folder.write("pairs/Bounded.mutation", OVERFLOW);
    for _ in 0..2 {
        folder.run("mutate Tank --auto --write pairs").ends(0, "Wrote 2 mutations");
    }
    assert_eq!(folder.read("pairs/Bounded.mutation"), OVERFLOW);
}

#[test]
fn automatic_mutants_need_a_clean_control() {
    let folder = tank();
    folder.write("Tank.cfg", format!("{CONFIG}INVARIANT Low"));
    folder.run("mutate Tank --auto").ends(20, "Low: the unchanged spec violates Low");
    folder.run("mutate Tank --auto --max-states 2").ends(20, "No mutant was run");
}

#[test]
fn the_users_text_stays_text_in_every_report() {
    let (folder, hostile) = (tank(), "</script><b>&");
    folder.write("Tank.tla", TANK.replace("\"open\"", &format!("\"{hostile}\"")));
    folder.write("one.mutation", format!("why: {hostile}\u{1}\nproperty: Safe\n@@ Next\n- \\/ Drain"));
    folder.run("mutate Tank one.mutation --html pairs.html --junit pairs.xml").ends(20, hostile);
    folder.run("mutate Tank --auto --html auto.html").ends(0, hostile);
    for file in ["pairs.html", "pairs.xml", "auto.html"] {
        let text = folder.read(file);
        assert!(text.contains("&lt;/script&gt;&lt;b&gt;&amp;") && !text.contains(hostile), "{file}");
    }
    assert!(!folder.read("pairs.xml").contains('\u{1}'));
    assert!(folder.read("auto.html").contains("<mark class=\"bad\">"));
}

#[test]
fn every_automatic_mutant_of_an_awkward_layout_loads() {
    let folder = Folder::new("");
    folder.write("Awkward.tla", include_str!("specs/Awkward.tla").replace('\n', "\r\n"));
    folder.write("Awkward.cfg", "SPECIFICATION Spec INVARIANT Small CHECK_DEADLOCK FALSE");
    let report = json(&folder.run("mutate Awkward --auto --max-states 300 --json -"));
    let mut operators = std::collections::BTreeSet::new();
    for mutant in report["mutants"].as_array().unwrap() {
        assert_ne!(mutant["outcome"], "broken", "{mutant:#}");
        operators.insert(mutant["operator"].as_str().unwrap());
    }
    assert_eq!(operators.len(), 12, "{operators:?}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_filters_the_matrix_and_finds_each_survivor_in_the_source() {
    let folder = tank();
    folder.run("mutate Tank --auto --html page.html").ends(0, "23 mutants: 16 killed, 6 survived");
    let script = "
        const rows = () => seen('.matrix tbody tr').length;
        const before = rows();
        all('.filters input[value=killed]')[0].click();
        const linked = seen('.matrix a').filter((link) => all(link.hash).length === 1);
        return [before, rows(), linked.length].join()";
    assert_eq!(crate::browser::ask(&folder, "page.html", script), "23,7,6");
}
