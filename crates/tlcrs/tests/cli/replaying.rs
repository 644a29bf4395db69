//! `tlcrs replay`, and `\* impossible:` in `tlcrs test`.

use crate::Folder;

const FILES: [&str; 3] = ["bug.itf.json", "report.json", "dumped.json"];

/// Checks the model, which has to fail with this code, and saves its counterexample in every form.
fn failing(config: &str, code: i32) -> Folder {
    let folder = Folder::post(config);
    folder.run("Post --itf bug.itf.json --json report.json -dumpTrace json dumped.json").ends(code, "Error");
    folder
}

fn assert_replays(folder: &Folder, code: i32, text: &str) {
    FILES.iter().for_each(|file| _ = folder.run(&format!("replay {file} Post")).ends(code, text));
}

#[test]
fn every_kind_of_counterexample_still_violates() {
    for (config, code, text) in [
        ("INVARIANT Unread", 12, "Invariant Unread is violated."),
        ("INVARIANT Calm", 12, "violated by the initial state"),
        ("INVARIANT Unread SYMMETRY Alike", 12, "Invariant Unread is violated."),
        ("INVARIANT Unread ALIAS Shown", 12, "waiting = "),
        ("INVARIANT Few CONSTRAINT Few VIEW Blind", 12, "Invariant Few is violated."),
        ("PROPERTY Steady", 13, "Action property Steady is violated."),
        ("PROPERTY Emptied", 13, "Stuttering"),
        ("CHECK_DEADLOCK TRUE", 11, "Deadlock reached."),
    ] {
        assert_replays(&failing(config, code), code, text);
    }
}

#[test]
fn an_error_is_met_again() {
    for (old, new, code) in [("mood' = \"cross\"", "Assert(FALSE, 1)", 14), ("UNCHANGED read\n", "TRUE\n", 75)] {
        let folder = Folder::post("");
        folder.edit_post(old, new);
        folder.run("Post --itf bug.itf.json --json report.json -dumpTrace json dumped.json").ends(code, "Error");
        assert_replays(&folder, code, "Error");
    }
}

#[test]
fn a_trace_that_violates_nothing_any_more_is_possible() {
    let folder = failing("INVARIANT Unread", 12);
    folder.configure_post("");
    assert_replays(&folder, 0, "The trace of 5 states is possible, and violates nothing.");
}

#[test]
fn a_fix_makes_it_impossible_at_a_step_with_a_guard() {
    let folder = failing("INVARIANT Unread", 12);
    folder.edit_post("/\\ m.kind = \"card\"", "/\\ m.kind = \"card\" /\\ read[m.to] = <<>>");
    assert_replays(&folder, 20, "Step 4, to state 5, does not fit");
    assert_replays(&folder, 20, "`read[m.to] = <<>>` is false");
    folder.run("replay bug.itf.json Post --explain").snapshot("replay_impossible");
}

#[test]
fn a_cycle_must_close_and_be_fair() {
    let folder = failing("PROPERTY Emptied", 13);
    folder.configure_post("SPECIFICATION Fair PROPERTY Emptied");
    assert_replays(&folder, 20, "is not fair: `WF_vars(Lose)` is not met");

    folder.edit_post("stamps' = stamps + 1", "stamps' = stamps");
    folder.edit_post("Append(@, m.number)", "@");
    folder.edit_post("[]<>(sack = {})", "<>[](sack = {}) \\/ <>[](sack # {})");
    folder.run("Post --itf bug.itf.json --json report.json -dumpTrace json dumped.json").ends(13, "Back to state");
    assert_replays(&folder, 13, "Back to state");
    folder.edit_post("        \\/ \\E m \\in sack : Deliver(m)\n        \\/ Lose\n", "");
    assert_replays(&folder, 20, "no longer possible");
}

#[test]
fn reports_carry_the_real_variables_under_an_alias() {
    let folder = failing("INVARIANT Unread ALIAS Shown", 12);
    let json = |name| serde_json::from_str::<serde_json::Value>(&folder.read(name)).unwrap();
    assert_eq!(json("report.json")["trace"]["states"][1]["variables"]["stamps"], "1");
    assert_eq!(json("report.json")["trace"]["states"][1]["real_variables"]["stamps"], 1);
    assert_eq!(json("bug.itf.json")["states"][1]["#meta"]["variables"]["stamps"]["#bigint"], "1");
    assert_eq!(json("bug.itf.json")["states"][0]["sack"]["#set"], serde_json::json!([]));

    // TLC's file has only the fields of the ALIAS.
    let mut dumped = json("dumped.json");
    dumped.as_object_mut().unwrap().remove("variables").unwrap();
    folder.write("tlc.json", dumped.to_string());
    folder.run("replay tlc.json Post").ends(12, "Invariant Unread is violated.");
    folder.write("tlc.json", dumped.to_string().replace("\"stamps\":\"2\"", "\"stamps\":\"3\""));
    folder.run("replay tlc.json Post").ends(20, "`ALIAS.stamps` is ");
}

#[test]
fn the_forms_of_apalache_and_quint_are_read() {
    let folder = Folder::new("");
    let module = "EXTENDS Naturals, Variants CONSTANT Id VARIABLES bank_owner, slot\n\
        Init == bank_owner = <<Id, 0>> /\\ slot = Variant(\"None\", UNIT)\n\
        Put(n) == slot' = Variant(\"Some\", n) /\\ UNCHANGED bank_owner\n\
        Next == \\E n \\in 1..3 : Put(n)";
    folder.write("Slot.tla", format!("---- MODULE Slot ----\n{module}\n===="));
    folder.write("Slot.cfg", "CONSTANT Id = ann INIT Init NEXT Next");
    let trace = |owner: &str, amount: u32| {
        let state = |slot| serde_json::json!({"bank::owner": {"#tup": [owner, {"#bigint": "0"}]}, "slot": slot});
        let slots = [
            serde_json::json!({"tag": "None", "value": {"#tup": []}}),
            serde_json::json!({"tag": "Some", "value": amount}),
        ];
        folder.write(
            "t.itf.json",
            serde_json::json!({"vars": ["bank::owner", "slot"], "states": slots.map(state)}).to_string(),
        );
        folder.run("replay t.itf.json Slot").code
    };
    assert_eq!([trace("ModelValue_ann", 2), trace("ann_OF_ID", 3), trace("ann", 4), trace("bob", 1)], [0, 0, 20, 20]);
}

#[test]
fn show_adds_a_column() {
    let folder = failing("INVARIANT Unread", 12);
    folder
        .run("replay bug.itf.json Post --show Len(read[ayr]) --show stamps'-stamps")
        .ends(12, "/\\ Len(read[ayr]) = 2\n/\\ stamps'-stamps = 0");
    folder.run("replay bug.itf.json Post --explain --show Cardinality(sack)").ends(12, "Cardinality(sack)\n1 ");
    folder.run("replay bug.itf.json Post --show hull").ends(150, "hull");
}

#[test]
fn load_trace_stands_for_replay() {
    let folder = failing("INVARIANT Unread", 12);
    folder
        .run("-jar tla2tools.jar -workers 2 -loadTrace json dumped.json -cleanup Post")
        .ends(12, "Unread is violated");
    folder.run("Post -dumpTrace tlc dumped.bin").ends(12, "Unread is violated");
    folder.run("Post -loadTrace tlc dumped.bin").ends(12, "Unread is violated");
    folder.write("cut.bin", &std::fs::read(folder.path().join("dumped.bin")).unwrap()[..60]);
    folder.run("Post -loadTrace tlc cut.bin").ends(255, "cut.bin");
    folder.run("Post -loadTrace tla dumped.tla").ends(1, "the formats are json, tlc and itf");
}

#[test]
fn a_file_that_is_no_trace_of_this_spec_is_an_error() {
    let folder = failing("INVARIANT Unread", 12);
    for (text, problem) in [
        ("", "there is no trace here"),
        ("{\n\"states\": [", "damaged JSON"),
        (r#"{"vars": [], "states": []}"#, "no states"),
        (r#"{"vars": ["x"], "states": [{"x": 1}]}"#, "none of the spec's variables"),
        (r#"{"vars": [], "states": [{"stamps": 0}], "loop": 1}"#, "loops back"),
    ] {
        folder.write("bad.json", text);
        folder.run("replay bad.json Post").ends(255, problem);
    }
    let before = folder.read("bug.itf.json");
    folder.run("replay bug.itf.json Post --itf bug.itf.json").ends(255, "would overwrite");
    assert_eq!(folder.read("bug.itf.json"), before);
}

#[test]
fn a_config_keeps_the_trace_of_a_fixed_bug_impossible() {
    let folder = failing("INVARIANT Unread", 12);
    folder.configure_post("\\* impossible: bug.itf.json");
    folder.run("test Post.cfg").ends(20, "bug.itf.json should be impossible, but it is a behaviour of the spec");
    folder.edit_post("/\\ m.kind = \"card\"", "/\\ m.kind = \"card\" /\\ read[m.to] = <<>>");
    folder.run("test Post.cfg").ends(0, "1 passed");
    folder.configure_post("\\* impossible: bug.itf.json\n\\* impossible: absent.json");
    folder.run("test Post.cfg").ends(20, "it cannot be replayed: cannot read");
}
