//! The flags that turn optimisations off, audit them and show them.

use std::collections::BTreeMap;

use tlcrs_ir::Optimisations;

use crate::{CommandOutput, Folder, SUCCESS};

/// A pass, a violated invariant under symmetry, and a violated liveness property.
const CONFIGS: [(&str, i32); 3] = [
    ("SPECIFICATION Spec PROPERTY Arrives", 0),
    ("INIT Init NEXT Next SYMMETRY AnyCrate INVARIANT NeverFullAtTheEnd", 12),
    ("SPECIFICATION Spec PROPERTY EndsEmpty", 13),
];

fn names(optimisations: Optimisations) -> Vec<String> {
    optimisations.names().map(|(name, _)| name).collect()
}

fn assert_same_result(flags: &[String]) {
    for (config, code) in CONFIGS {
        let folder = Folder::ferry(config);
        let run = |flag: &str| folder.run(&format!("Ferry -c Trips=1 --no-explain {flag}"));
        let usual = run("");
        usual.ends(code, "distinct states found");
        for flag in flags {
            assert_eq!(run(flag).result(), usual.result(), "{flag} with {config}");
        }
    }
}

/// The hits and misses in the table of `--stats`, by cache. A run that uses none has no table.
fn caches(run: &CommandOutput) -> BTreeMap<&str, [u64; 2]> {
    let mut rows = run.stdout.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    rows.find(|row| row[..] == ["Cache", "hits", "misses", "rate"]);
    let rows = rows.take_while(|row| row.len() == 4 && row[3].ends_with('%'));
    rows.map(|row| {
        let [hits, misses]: [u64; 2] = [row[1], row[2]].map(|count| count.replace(',', "").parse().unwrap());
        assert_eq!(row[3], format!("{:.1}%", 100.0 * hits as f64 / (hits + misses) as f64));
        (row[0], [hits, misses])
    })
    .collect()
}

#[test]
fn no_switch_changes_a_result() {
    let mut lists = names(Optimisations::all());
    lists.extend([lists[..3].join(","), "all".into()]);
    assert_same_result(&Vec::from_iter(lists.iter().map(|list| format!("--no-opt={list}"))));
}

#[test]
fn an_audit_changes_no_result() {
    assert_same_result(&["--audit", "--audit -workers 3", "--audit --no-opt"].map(String::from));
}

#[test]
fn an_unknown_switch_is_refused_with_the_list() {
    let folder = Folder::new("SPECIFICATION Spec");
    for list in ["inlining", "inline,inlining"] {
        let run = folder.run(&format!("Lamp --no-opt={list}"));
        run.ends(1, "'inlining'").ends(1, &names(Optimisations::all()).join(", "));
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn the_word_after_a_bare_no_opt_is_the_spec() {
    Folder::new("SPECIFICATION Spec").run("--no-opt Lamp").ends(0, SUCCESS);
}

#[test]
fn stats_list_the_caches_under_their_switches() {
    let folder = Folder::ferry("INIT Init NEXT Next");
    let run = |flags: &str| folder.run(&format!("Ferry --stats {flags}"));
    let (alone, shared) = (run("-workers 1"), run("-workers 3"));
    for usual in [&alone, &shared] {
        let [hits, misses] = caches(usual.ends(0, SUCCESS))["successors"];
        assert!(hits > misses && misses > 0, "{}", usual.stdout);
    }
    let used = Vec::from_iter(caches(&alone).into_keys());
    for name in &used {
        assert!(!caches(run(&format!("--no-opt={name}")).ends(0, SUCCESS)).contains_key(name), "{name}");
    }
    for flags in ["--no-opt", &format!("--no-opt={}", names(Optimisations::HASHED).join(","))] {
        run(flags).ends(0, SUCCESS).ends(0, "No cache was used.");
    }
    // That one checks each hit.
    assert_eq!(Vec::from_iter(caches(run("--fingerprint-bits 128").ends(0, SUCCESS)).into_keys()), ["images"]);
}

#[test]
fn the_ir_is_printed_before_the_search() {
    let folder = Folder::new("");
    folder.write(
        "Count.tla",
        r"---- MODULE Count ----
EXTENDS Integers
VARIABLE x
RECURSIVE Sum(_)
Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
Init == x = 0
Next == x' = (x + 1) % (2 + 2)
Small == Sum(x) < 7
====",
    );
    folder.write("Count.cfg", "INIT Init NEXT Next INVARIANT Small");
    let run = folder.run("Count --emit ir");
    run.ends(0, "4 distinct states found");
    let before_search = run.stdout.split("Finished computing initial states").next().unwrap();
    for part in ["Next, line 7", "(Equal x' (Modulo (Add x 1) 4))", "Invariant Small, line 8", "Function Sum(n)"] {
        assert!(before_search.contains(part), "{part}\n{}", run.stdout);
    }
    folder.run("Count --emit ir --no-opt=fold").ends(0, "(Add 2 2)");
    assert!(!folder.run("Count").stdout.contains("Function Sum"));
    folder.run("Count --emit tree").ends(1, "possible values: ir");
}
