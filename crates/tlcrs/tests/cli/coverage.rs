//! Coverage by expression: `-coverage`, `--lcov` and the page.

use crate::{CommandOutput, Folder};

const CONFIG: &str = "INVARIANT Counted CONSTRAINT Few";

/// For each part of a kind, its text with how often it held and failed.
fn tallies(folder: &Folder, line: &str, kind: &str) -> Vec<(String, u64, u64)> {
    folder.run(&format!("{line} --lcov l.info --json r.json")).ends(0, "");
    let report = folder.json("r.json");
    let tally = |part: &serde_json::Value| {
        let (place, number) = (&part["location"], |value: &serde_json::Value| value.as_u64().unwrap());
        let text = folder.read(place["file"].as_str().unwrap());
        let line = text.lines().nth(number(&place["start"]["line"]) as usize - 1).unwrap();
        let columns = number(&place["start"]["column"]) as usize - 1..number(&place["end"]["column"]) as usize;
        (line[columns].to_owned(), number(&part["held"]), number(&part["failed"]))
    };
    report["expressions"]["parts"].as_array().unwrap().iter().filter(|part| part["kind"] == kind).map(tally).collect()
}

fn expected(rows: &[(&str, u64, u64)]) -> Vec<(String, u64, u64)> {
    rows.iter().map(|&(text, held, failed)| (text.to_owned(), held, failed)).collect()
}

#[test]
fn the_table_has_each_expression_and_is_followed_by_the_gaps() {
    let run = Folder::ballot(CONFIG).run("Ballot -coverage 1 --explain -nowarning");
    let table =
        run.stdout.split_once("The coverage statistics at").unwrap().1.split_once("76 states generated").unwrap().0;
    CommandOutput { stdout: table.to_owned(), ..run }.snapshot("coverage_by_expression");
}

#[test]
fn piped_output_has_only_tlcs_lines() {
    let folder = Folder::ballot(CONFIG);
    let run = folder.run("Ballot -coverage 1");
    run.ends(0, "\n<Next line 18, col 1 to line 18, col 4 of module Ballot (19 12 19 49)>: 16:24\n");
    assert!(run.stderr.contains("Never true:") && !run.stdout.contains("Never true:"));
    let framed = "@!@!@STARTMSG 2221:0 @!@!@\n  line 7, col 15 to line 7, col 28 of module Ballot: 78\n";
    folder.run("Ballot -coverage 1 -tool").ends(0, framed);
}

#[test]
fn counts_do_not_depend_on_workers_or_optimisations() {
    let folder = Folder::ballot(CONFIG);
    let guards = expected(&[("n \\notin votes", 51, 27), ("~m.late", 24, 0), ("m.late", 0, 24)]);
    for flags in ["-workers 1", "-workers 3", "--no-opt"] {
        assert_eq!(tallies(&folder, &format!("Ballot {flags}"), "guard"), guards);
    }
    assert_eq!(folder.json("r.json")["coverage"][1]["operators"][0]["distinct"], 16);
}

#[test]
fn a_disjunct_that_assigns_holds_if_there_is_a_way_through_it() {
    let definitions = "VARIABLES x, y\nInit == x = 0 /\\ y = 0\nPick(S) == x' \\in S\n\
        Next == (Pick({1, 2}) \\/ Pick({})) /\\ x' > 5 /\\ y' = y";
    let disjuncts = expected(&[("Pick({1, 2})", 1, 0), ("Pick({})", 0, 1)]);
    assert_eq!(tallies(&Folder::module(definitions, ""), "M", "disjunct"), disjuncts);
}

#[test]
fn arms_are_counted_in_values_functions_and_lambdas() {
    let definitions = "VARIABLE x\nInit == x = 0\nRECURSIVE Sum(_)\nSum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)\n\
        Next == x < 3 /\\ x' = CASE x = 0 -> 1 [] x > 9 -> 7 [] OTHER -> Sum(x) - Sum(x) + x + 1\n\
        Inv == SelectSeq(<<x>>, LAMBDA e : IF e < 0 THEN TRUE ELSE FALSE) = <<>>";
    let folder = Folder::module(definitions, "INVARIANT Inv");
    assert_eq!(tallies(&folder, "M", "premise"), expected(&[("x = 0", 1, 2), ("x > 9", 0, 2)]));
    assert_eq!(tallies(&folder, "M", "condition"), expected(&[("n = 0", 4, 6), ("e < 0", 0, 4)]));
}

#[test]
fn the_tracefile_has_lines_functions_and_branches() {
    let folder = Folder::ballot(CONFIG);
    folder.run("Ballot --lcov l.info").ends(0, "");
    let text = folder.read("l.info");
    let (head, rest) = text.split_once("Ballot.tla\n").unwrap();
    assert!(std::path::Path::new(head.strip_prefix("TN:tlcrs\nSF:").unwrap()).is_absolute());
    for line in
        ["FN:15,OnLate", "DA:15,24", "DA:16,0", "BRDA:15,0,0,0", "BRDA:15,0,1,24", "BRDA:22,0,0,-", "LF:18", "LH:15"]
    {
        assert!(rest.lines().any(|own| own == line), "{line} is not in\n{rest}");
    }
    folder.run("Ballot --lcov Ballot.tla").ends(1, "would overwrite");
    folder.run("Ballot --lcov l.info --no-such-flag").ends(1, "");
    assert_eq!(folder.read("l.info"), "");
}

#[test]
#[ignore = "needs genhtml"]
fn genhtml_reads_the_tracefile() {
    let folder = Folder::ballot(CONFIG);
    folder.run("Ballot --lcov l.info").ends(0, "");
    let run = CommandOutput::of(folder.command("genhtml").args(["--branch-coverage", "-o", "site", "l.info"]));
    run.ends(0, "(15 of 18 lines)");
}

#[test]
fn the_page_paints_the_source() {
    let folder = Folder::ballot(CONFIG);
    folder.run("Ballot --html r.html").ends(0, "");
    let page = folder.read("r.html");
    assert!(page.contains(r#"<mark class="bad" title="guard: true 0 times, false 24 times">m.late</mark>"#));
    assert!(page.contains(r#"<mark class="unsure" title="guard: true 24 times, false 0 times">~m.late</mark>"#));
    assert!(page.contains("Cardinality(votes) &gt; 5") && page.contains("<code>OnLate(m)</code>"));
    assert!(!page.contains("may close a gap"));
}

#[test]
fn the_gaps_of_a_partial_search_are_not_stated_as_facts() {
    Folder::ballot(CONFIG).run("Ballot -coverage 1 --max-depth 2").ends(30, "so the others may close a gap");
}
