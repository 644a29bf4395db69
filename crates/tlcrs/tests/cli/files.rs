//! The files that flags ask for.

use serde_json::{Value, json};

use crate::{CommandOutput, Folder, PROGRAM, SUCCESS};

#[test]
fn dump_lists_states_in_the_order_found() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("-dump out/states -c Top=1 Lamp").ends(0, SUCCESS);
    insta::assert_snapshot!(folder.read("out/states.dump"));
}

#[test]
fn dump_dot_escapes_the_users_text() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("-dump dot,actionlabels,colorize graph.dot -c Top=1 Lamp").ends(0, SUCCESS);
    // Fingerprints name the nodes, and may change between releases.
    let mut graph = folder.read("graph.dot");
    let nodes = graph.lines().filter(|line| !line.contains(" -> ") && line.contains("level = "));
    let ids: Vec<_> = nodes.map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    for (index, id) in ids.iter().enumerate() {
        graph = graph.replace(id, &format!("s{index}"));
    }
    insta::assert_snapshot!(graph);
}

#[test]
fn dump_trace_writes_json_and_tla() {
    let folder = Folder::new("SPECIFICATION Spec PROPERTY Rises");
    let run = folder.run("-dumpTrace json t.json -dumpTrace tla t.tla Lamp");
    run.ends(13, "\"CounterExample written: t.json\"");

    let written: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    let graph = &written["counterexample"];
    assert_eq!(graph["state"][3], json!([4, {"level": 0, "label": "</script><b>&\"\\"}]));
    assert_eq!(graph["action"][0][1]["name"], "Turn");
    assert_eq!(graph["action"][0][1]["context"], json!({"by": 1}));

    let names = CommandOutput::of(folder.command(PROGRAM).args([
        "eval",
        "{step[2].name : step \\in CounterExample.action}",
        "t.tla",
    ]));
    names.ends(0, r#"{"Turn", "Reset"}"#);
}

#[test]
fn user_file_takes_what_the_spec_prints() {
    let folder = Folder::new("INIT Init NEXT Chat");
    folder.run("Lamp").ends(0, "<<\"at\", 1>>\n");
    assert!(!folder.run("Lamp -userFile said.txt").ends(0, SUCCESS).stdout.contains("\"at\""));
    assert_eq!(folder.read("said.txt").lines().count(), 6);
}

#[test]
fn a_simulation_writes_each_behaviour() {
    let folder = Folder::new("SPECIFICATION Spec");
    folder.run("-simulate file=runs/b,num=2 -depth 1 Lamp").ends(0, "2 traces generated");
    assert_eq!(folder.path().join("runs").read_dir().unwrap().count(), 2);
    insta::assert_snapshot!(folder.read("runs/b_0_1"));
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    let run = Folder::new("SPECIFICATION Spec").run("-dump Lamp.tla/states Lamp");
    assert!(!run.ends(255, "cannot write").stdout.contains(SUCCESS));
}

#[test]
fn each_edge_of_a_graph_has_its_own_action() {
    let folder = Folder::new("");
    let spec = "---- MODULE Fan ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Two == x = 0 /\\ x' \\in {1, 2}
Back == x > 1 /\\ x' = 0
Stay == x' = x
Next == Two \\/ Back \\/ Stay
====";
    folder.write("Fan.tla", spec);
    folder.write("Fan.cfg", "INIT Init NEXT Next");
    folder.run("-dump dot,actionlabels graph.dot Fan").ends(0, SUCCESS);
    let graph = folder.read("graph.dot");
    let edges = graph.lines().filter(|line| line.contains(" -> "));
    let labels: Vec<_> = edges.map(|line| line.split('"').nth(1).unwrap()).collect();
    assert_eq!(labels, ["Two", "Two", "Stay", "Stay", "Back", "Stay"]);
}
