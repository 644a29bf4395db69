//! Why a search is so big.

use crate::{CommandOutput, Folder};

/// `seen` copies `clock`, and has more values. `fuel` grows for longer than the search goes on.
const CLOCKS: &str = "CONSTANT Nodes\nVARIABLES seen, fuel, clock\n\
    Init == seen = {} /\\ fuel = 0 /\\ clock = [n \\in Nodes |-> 0]\n\
    Tick(n) == clock' = [clock EXCEPT ![n] = @ + 1] /\\ UNCHANGED <<seen, fuel>>\n\
    Note(n) == seen' = seen \\cup {[by |-> n, at |-> clock[n]]} /\\ UNCHANGED <<clock, fuel>>\n\
    Fill == fuel < 40 /\\ fuel' = fuel + 1 /\\ UNCHANGED <<seen, clock>>\n\
    Next == Fill \\/ \\E n \\in {m \\in Nodes : fuel >= 0} : Tick(n) \\/ Note(n)\n\
    Inv == \\A note \\in seen : note.at <= clock[note.by]\n\
    Bound == \\A n \\in Nodes : clock[n] < 3\nSwaps == Permutations(Nodes)\nLive == <>(fuel >= 0)\nRest == <<seen, fuel>>";

fn clocks(config: &str) -> Folder {
    Folder::module(CLOCKS, &format!("CONSTANT Nodes = {{a, b}} INVARIANT Inv {config}"))
}

fn variables(run: &CommandOutput) -> Vec<&str> {
    let rows = run.stdout.lines().skip_while(|line| !line.starts_with("    Variable")).skip(1);
    let rows = rows.take_while(|line| !line.starts_with("    Action")).filter(|line| !line.starts_with("      "));
    rows.filter_map(|line| line.split_whitespace().next()).collect()
}

#[test]
fn a_search_that_gives_up_names_the_counter_first() {
    let run = clocks("").run("M --max-depth 8 -workers 1");
    assert_eq!(variables(&run), ["clock", "seen", "fuel"]);
    run.ends(30, "`clock` is unbounded: add a constraint, such as `\\A i \\in DOMAIN clock : clock[i] <= 3`.");
    run.ends(30, "stops at 40 on a walk further down").ends(30, "\n    Tick(n) ").ends(30, "\n      seen{_}.at ");
    assert!(!run.stdout.contains("`seen` looks") && !run.stdout.contains("`fuel` looks"));
}

#[test]
fn only_a_proof_says_that_a_variable_is_unbounded() {
    let counter = |next: &str, config| {
        let definitions = format!("VARIABLE x\nInit == x = 0\nFar == x < 1000000\nNext == {next}");
        Folder::module(&definitions, config).run("M --max-states 50")
    };
    counter("x' = x + 1", "").ends(30, "`x` is unbounded");
    counter("x' = x - 1", "").ends(30, "`x` looks unbounded: add a constraint, such as `x >= -3`");
    counter("x' = x + 1", "CONSTRAINT Far").ends(30, "`x` looks unbounded, though a constraint reads it");
    for bounded in [
        "Far /\\ x' = x + 1",
        "x' = (x + 1) % 1000000",
        "x' = x + 1 /\\ x' \\in 0..999999",
        "x' = IF Far THEN x + 1 ELSE x",
    ] {
        counter(bounded, "").ends(30, "`x` looks unbounded");
    }
    assert!(!counter("x < 90 /\\ x' = x + 1", "").stdout.contains("unbounded"));
}

#[test]
fn a_history_is_found_and_a_view_is_advised() {
    let definitions = "VARIABLES bit, log\nInit == bit = 0 /\\ log = <<>>\n\
        Next == bit' \\in {0, 1 - bit} /\\ log' = Append(log, bit)\nBit == bit";
    let run = Folder::module(definitions, "").run("M --max-depth 6");
    run.ends(30, "`log` is unbounded: add a constraint, such as `Len(log) <= 3`")
        .ends(30, "No guard or property depends on `log`:");
}

#[test]
fn what_a_view_hides_is_not_blamed() {
    let run = clocks("VIEW Rest").run("M --max-depth 8 -nowarning");
    assert_eq!(variables(&run).last(), Some(&"clock"));
}

#[test]
fn symmetry_is_advised_only_where_it_is_sound() {
    let advice = "`Nodes` could be a symmetry set: up to 2 times fewer states.";
    let advises = |folder: Folder| folder.run("M --max-depth 4").ends(30, "Why is it so big?").stdout.contains(advice);
    assert!(advises(clocks("")));
    assert!(!advises(clocks("SYMMETRY Swaps")));
    assert!(!advises(clocks("PROPERTY Live")));
    let singled_out =
        CLOCKS.replace("CONSTANT Nodes", "CONSTANT Nodes, Boss").replace("Tick(n) ==", "Tick(n) == n # Boss /\\");
    assert!(!advises(Folder::module(&singled_out, "CONSTANTS Nodes = {a, b} Boss = a")));
    let picking = CLOCKS.replace("by |-> n,", "by |-> CHOOSE m \\in Nodes : clock[m] >= clock[n],");
    Folder::module(&picking, "CONSTANT Nodes = {a, b}")
        .run("M --max-depth 4")
        .ends(30, "That is sound only if no choice by order");
}

#[test]
fn stats_and_the_page_count_the_values_of_every_state() {
    let folder = clocks("CONSTRAINT Bound");
    for workers in [1, 3] {
        let run = folder.run(&format!("M --stats --json r.json -workers {workers}"));
        assert!(!run.ends(0, "states that were expanded").stdout.contains("unbounded"));
        let size = &folder.json("r.json")["size"];
        let paths = size["variables"].as_array().unwrap().iter().flat_map(|it| it["paths"].as_array().unwrap());
        let distinct = |path: &str| paths.clone().find(|it| it["path"] == path).unwrap()["distinct"].as_u64().unwrap();
        assert_eq!(["fuel", "clock", "clock[_]", "seen", "seen{_}", "seen{_}.at"].map(distinct), [41, 9, 3, 64, 6, 3]);
    }
    assert!(!folder.run("M --html r.html").stdout.contains("Why is it so big?"));
    assert!(folder.read("r.html").contains("<code>seen{_}.at</code>"));
}
