//! `tlcrs traces`

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::Folder;

fn files(folder: &Folder) -> Vec<String> {
    let names = folder
        .path()
        .join("out")
        .read_dir()
        .unwrap()
        .map(|entry| format!("out/{}", entry.unwrap().file_name().display()));
    BTreeSet::from_iter(names).into_iter().collect()
}

fn lines(folder: &Folder, name: &str) -> Vec<Json> {
    folder.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_trace_passes_validate_and_replay() {
    let folder = Folder::post("SYMMETRY Alike ALIAS Shown");
    for flags in
        ["--cover actions", "--random 3 --seed 7", "--cover actions --format ndjson", "--random 3 --format ndjson"]
    {
        folder.run(&format!("traces Post --out out {flags}")).ends(0, "Wrote");
        folder.run("validate Post --log out").ends(0, "fits");
        files(&folder).iter().for_each(|name| _ = folder.run(&format!("replay {name} Post")).ends(0, "is possible"));
    }
}

#[test]
fn with_one_value_changed_validate_names_that_line() {
    let folder = Folder::post("");
    folder.run("traces Post --out out --cover actions --format ndjson").ends(0, "5 of 5 actions");
    folder.run("validate Post --log out").ends(0, "Every action was exercised.");
    let good = lines(&folder, "out/trace-0001.ndjson");
    for index in 0..good.len() {
        let mut bad = good.clone();
        bad[index]["state"]["stamps"] = json!(9);
        folder.write("bad.ndjson", String::from_iter(bad.iter().map(|line| format!("{line}\n"))));
        folder.run("validate Post --log bad.ndjson").ends(20, &format!("explains line {}:", index + 1));
    }
}

#[test]
fn the_transitions_are_the_edges_of_the_dumped_graph() {
    for config in ["", "CONSTRAINT Few", "VIEW Blind"] {
        let folder = Folder::post(config);
        folder.run("Post -dump dot,actionlabels graph.dot -workers 1").ends(0, "No error");
        let graph = folder.read("graph.dot");
        let dumped = BTreeSet::from_iter(graph.lines().filter(|line| line.contains(" -> ")));

        folder
            .run("traces Post --out out --cover transitions --format ndjson")
            .ends(0, &format!("all {} transitions", dumped.len()));
        let steps = |name: &String| {
            let step = |pair: &[Json]| {
                json!([pair[0]["state"], pair[1]["action"], pair[1]["args"], pair[1]["state"]]).to_string()
            };
            Vec::from_iter(lines(&folder, name).windows(2).map(step))
        };
        assert_eq!(BTreeSet::from_iter(files(&folder).iter().flat_map(steps)).len(), dumped.len(), "{config}");
        folder.run("validate Post --log out").ends(0, "fits");
    }
}

#[test]
fn itf_names_each_step_as_quint_does() {
    let folder = Folder::post("");
    folder.run("traces Post --out out").ends(0, "Wrote");
    let traces = files(&folder).into_iter().map(|name| serde_json::from_str::<Json>(&folder.read(&name)).unwrap());
    let states = Vec::from_iter(traces.flat_map(|trace| trace["states"].as_array().unwrap().clone()));
    let taken = BTreeSet::from_iter(states.iter().map(|state| state["mbt::actionTaken"].as_str().unwrap()));
    assert_eq!(Vec::from_iter(taken), ["Init", "Lose", "OnBill", "OnCard", "Write"]);
    assert_eq!(states[0]["mbt::nondetPicks"]["t"], json!({"tag": "None", "value": {"#tup": []}}));
    assert_eq!(states[1]["mbt::nondetPicks"]["t"], json!({"tag": "Some", "value": "ayr"}));
    let lost = states.iter().find(|state| state["mbt::actionTaken"] == "Lose").unwrap();
    assert!(lost["mbt::nondetPicks"]["m"]["value"]["number"]["#bigint"].is_string(), "{lost}");
}

#[test]
fn the_seed_decides_random_traces() {
    let folder = Folder::post("");
    let all = |seed: u32| {
        folder
            .run(&format!("traces Post --out out --random 5 --depth 3 --seed {seed}"))
            .ends(0, "Wrote 5 traces of 15 steps");
        String::from_iter(files(&folder).iter().map(|name| folder.read(name)))
    };
    assert!(all(1) == all(1) && all(1) != all(2));
}

#[test]
fn what_is_not_covered_is_said() {
    let folder = Folder::post("INVARIANT Unread");
    folder.run("traces Post --out out --cover transitions").ends(12, "The traces leave out every step that fails.");
    folder.run("validate Post --log out").ends(0, "fits");
    folder.configure_post("");
    folder.run("traces Post --out out --cover transitions --max-states 5").ends(30, "incomplete");
    folder.run("traces Post --out out -c Most=0").ends(0, "Never taken: Write, Deliver, OnCard, OnBill, Lose");
}

#[test]
fn an_earlier_run_is_replaced_and_no_other_file() {
    let folder = Folder::post("");
    folder.write("out/notes.txt", "mine");
    folder.run("traces Post --out out --random 4").ends(0, "Wrote 4");
    folder.run("traces Post --out out --random 1 --format ndjson").ends(0, "Wrote 1");
    assert_eq!(files(&folder), ["out/notes.txt", "out/trace-0001.ndjson"]);
    folder.write("out/trace-0002.ndjson", "{}");
    folder.run("traces Post --out out").ends(255, "which tlcrs did not write");
    assert_eq!(files(&folder).len(), 3);
}
