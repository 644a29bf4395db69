//! `tlcrs validate`

use crate::Folder;

const CARD: &str = "{'action': 'Write', 'args': ['ayr', 'card']}";
const BILL: &str = "{'action': 'Write', 'args': ['ely', 'bill']}";

#[test]
fn what_a_log_leaves_out_is_searched_for() {
    let folder = Folder::post("");
    for lines in [
        &[CARD, "{'action': 'OnCard', 'state': {'read': {'ayr': [1]}}}"][..],
        &["{}", "{}", "{'state': {'read': {'ely': [2]}, 'sack': [{'kind': 'bill'}]}}"],
        &["{'args': ['ely']}", "{'action': null, 'args': null, 'state': {'stamps': 1.0, 'mood': null}, 'ts': 1e999}"],
        &["{'action': 'Init', 'state': {'mood': 'cross'}}", "{'state': {'stamps': 0}}", CARD],
        &[CARD, "{'action': 'Lose', 'args': {'m': {'number': 1}}}", "{'action': 'Write', 'args': {'kind': 'bill'}}"],
    ] {
        folder.validate(lines, "").ends(0, &format!("run.ndjson: fits, {} lines", lines.len()));
    }
}

#[test]
fn a_line_may_name_any_operator_on_the_way_to_its_step() {
    let folder = Folder::post("");
    for name in ["Next", "Deliver", "OnCard"] {
        folder.validate(&[CARD, &format!("{{'action': '{name}', 'state': {{'sack': []}}}}")], "").ends(0, "fits");
    }
    folder.validate(&["{'action': 'Put', 'args': [{'to': 'ely'}]}"], "").ends(0, "fits");
    folder.validate(&[CARD, "{'action': 'Deliver', 'args': [{'to': 'ely'}]}"], "").ends(20, "explains line 2");
    folder.validate(&[CARD, "{'action': 'OnBill'}"], "").ends(20, r#"`m.kind = "bill"` is false"#);
    folder.validate(&["{'action': 'OnCard'}"], "").ends(20, "there is nothing to choose from `sack`");
}

#[test]
fn json_is_matched_against_every_kind_of_value() {
    let folder = Folder::post("");
    let after = |state: &str| folder.validate(&[CARD, CARD, &format!("{{'state': {state}}}")], "").code;
    for fitting in [
        "{'sack': [{'number': 2}, {'number': 1}]}",
        // The first fits either letter, and has to leave the second its only one.
        "{'sack': [{'to': 'ayr'}, {'number': 1}]}",
        "{'sack': {'#set': [{'number': {'#bigint': '1'}}, null]}}",
        "{'route': {'<<0, 0>>': false, '[1,0]': false}}",
        "{'route': [[[1, 0], false], [[0, 0], false]]}",
        "{'read': {'ayr': {'1': 2}}}",
    ] {
        assert_eq!(after(fitting), 0, "{fitting}");
    }
    for misfit in [
        "{'sack': [{'number': 1}, {'number': 1}], 'stamps': 2, 'read': {'ayr': [], 'ely': [3]}}",
        "{'sack': [{'number': 1}, {'number': 2}, {'number': 3}]}",
        "{'sack': []}",
        "{'stamps': '2'}",
        "{'stamps': 2.5}",
        "{'stamps': 18446744073709551615}",
        "{'read': {'hull': []}}",
        "{'read': {'ayr': [1, 2]}}",
        "{'route': {'<<0, 0>>': 0}}",
        "{'stamp': 2}",
    ] {
        assert_eq!(after(misfit), 20, "{misfit}");
    }
}

#[test]
fn the_first_line_that_nothing_explains_is_named_with_its_guard() {
    Folder::post("").validate(&[CARD, "", BILL, CARD, "{'action': 'Nonsense'}"], "").snapshot("validate_guard");
}

#[test]
fn or_with_the_field_that_differs() {
    let line = "{'action': 'Deliver', 'state': {'read': {'ayr': [7]}, 'sack': []}}";
    Folder::post("")
        .validate(&["{'state': {'mood': 'cross'}, 'action': 'Init'}", CARD, line], "")
        .snapshot("validate_field");
}

#[test]
fn a_name_that_the_spec_lacks_does_not_fit() {
    let folder = Folder::post("");
    folder.validate(&["{'action': 'Wrte'}"], "").ends(20, "did you mean `Write`?");
    folder.validate(&["{'action': 'Write', 'args': ['hull']}"], "").ends(20, "the spec has only Write(ayr, ");
    folder.validate(&["{'action': 'Write', 'args': ['ayr', 'card', 1]}"], "").ends(20, "line 1");
    folder.validate(&[CARD, "{'action': 'Init'}"], "").ends(20, "only the first line");
    folder.validate(&[CARD], "--silent Loose").ends(255, "did you mean `Lose`?");
}

#[test]
fn a_log_violates_only_if_every_explanation_of_it_does() {
    let folder = Folder::post("INVARIANT Calm");
    folder.validate(&[CARD], "").ends(0, "fits");
    folder
        .validate(&[CARD, "{'state': {'mood': 'cross', 'route': {'[1,0]': false}}}"], "")
        .ends(12, "at line 1, Calm is violated");
    folder.validate(&[BILL, "{'action': 'OnBill'}", CARD], "").ends(12, "at line 2, Calm is violated");
    folder.validate(&[BILL, "{'action': 'OnBill'}", "{'action': 'Lose'}"], "").ends(20, "before that, at line 2, Calm");
    folder.configure_post("PROPERTY Steady");
    folder.validate(&[BILL, "{'action': 'OnBill'}"], "").ends(13, "Steady is violated");
}

#[test]
fn what_limits_a_search_does_not_limit_a_log() {
    let lines = [BILL, "{'action': 'Write', 'args': ['ely', 'card']}", "{'state': {'read': {'ely': [2], 'ayr': []}}}"];
    for config in ["CONSTRAINT Few", "SYMMETRY Alike", "VIEW Blind", "ALIAS Shown"] {
        Folder::post(config).validate(&lines, "").ends(0, "fits");
    }
    // The VIEW cannot tell a letter that was read from one that was lost.
    let lines = [CARD, "{'state': {'sack': []}}", "{'state': {'read': {'ayr': []}}}"];
    Folder::post("VIEW Blind").validate(&lines, "").ends(0, "fits");
}

#[test]
fn silent_actions_happen_at_most_so_often_in_a_row() {
    let (folder, line) = (Folder::post(""), "{'action': 'OnCard', 'args': [{'number': 2}]}");
    folder.validate(&[line], "").ends(20, "line 1");
    folder.validate(&[line], "--silent Lose,Write").ends(0, "fits");
    folder.validate(&[line], "--silent Write --max-silent 2").ends(0, "fits");
    folder.validate(&[line], "--silent Write --max-silent 1").ends(20, "--max-silent allows more");
}

#[test]
fn an_operator_maps_lines_of_another_form() {
    let folder = Folder::post("");
    let post = "{'event': 'post', 'town': 'ayr', 'kind': 'card', 'note': null, 'at': 0.5}";
    let sack = |number| format!("{{'event': 'sack', 'letters': [{{'number': {number}, 'to': null}}]}}");
    folder.validate(&[post, "{'event': 'tick'}", &sack(1)], "--map FromEvent").ends(0, "fits, 2 lines");
    folder.validate(&[post, "{'event': 'tick'}", &sack(3)], "--map FromEvent").ends(20, "line 3");
    folder.validate(&[post, "{'event': 'other'}"], "--map FromEvent").ends(255, "run.ndjson:2: --map fails");
    folder.validate(&[post], "").ends(0, "any spec fits it");
    // So many strings that the operator is compiled anew several times.
    let ticks = Vec::from_iter((0..9_000).map(|n| format!("{{'event': 'tick', 'id': '{n:0100}'}}")));
    let lines = Vec::from_iter([post].into_iter().chain(ticks.iter().map(String::as_str)).chain([post, post]));
    folder.validate(&lines, "--map FromEvent").ends(20, "line 9003");
}

#[test]
fn a_damaged_or_empty_log_is_a_located_error() {
    let folder = Folder::post("");
    for (line, problem) in [
        ("{'action': 'Write'", "run.ndjson:2:18: damaged JSON"),
        ("{'action': 'Write'} {}", "run.ndjson:2:21: damaged JSON"),
        ("['Write']", "run.ndjson:2: the line is not a JSON object"),
        ("{'action': 3}", "run.ndjson:2: `action` must be a string"),
        ("{'state': []}", "run.ndjson:2: `state` must be an object"),
        ("{'action': 'Lose', 'action': 'Write'}", "duplicate field"),
        (&format!("{{'state': {}", "[".repeat(100_000)), "recursion limit"),
    ] {
        folder.validate(&[CARD, line], "").ends(255, problem);
    }
    folder.validate(&[], "").ends(255, "run.ndjson:1: the log is empty");
    folder.validate(&["", " ", ""], "").ends(255, "the log is empty");
    folder.run("validate Post --log absent.ndjson").ends(255, "cannot read absent.ndjson");
}

#[test]
fn a_log_as_people_save_it_gives_the_clean_result() {
    let (folder, lines) = (Folder::post(""), [CARD, BILL].join("\r\n\r\n \t\r\n").replace('\'', "\""));
    let clean = folder.validate(&[CARD, BILL], "").transcript();
    let utf16 = Vec::from_iter(format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [format!("\u{feff}\r\n{lines}\r\n").into_bytes(), utf16] {
        folder.write("run.ndjson", bytes);
        assert_eq!(folder.run("validate Post --log run.ndjson").transcript(), clean);
    }
}

#[test]
fn many_logs_give_the_worst_result_and_the_actions_that_none_exercised() {
    let folder = Folder::post("INVARIANT Unread");
    let write = |name: &str, lines: &[&str]| folder.write(name, lines.join("\n").replace('\'', "\""));
    write("logs/a.ndjson", &[CARD, "{'action': 'Lose'}"]);
    write("logs/more/b.jsonl", &[CARD, "{'state': {'read': {'ayr': [1]}}}"]);
    folder.run("validate Post --log logs").ends(0, "2 of 2 logs fit.\nActions never exercised: OnBill\n");
    write("twice.ndjson", &[CARD, CARD, "{'action': 'OnCard'}", "{'action': 'OnCard'}"]);
    write("wrong.ndjson", &["{'action': 'Lose'}"]);
    folder.run("validate Post --log twice.ndjson --log logs").ends(12, "2 of 3 logs fit.");
    folder.run("validate Post --log twice.ndjson --log wrong.ndjson --log logs").ends(20, "2 of 4 logs fit.");
}

#[test]
fn an_argument_can_come_from_an_infinite_set_and_an_error_is_no_misfit() {
    let folder = Folder::post("");
    folder.edit_post("        \\/ Lose\n", "        \\/ Lose\n        \\/ \\E n \\in Nat : Buy(n)\n");
    folder.edit_post(
        "Lose ==",
        "Buy(n) == stamps' = stamps + 6 \\div n /\\ UNCHANGED <<sack, read, route, mood>>\nLose ==",
    );
    folder.validate(&["{'action': 'Buy', 'args': [2], 'state': {'stamps': 3}}"], "").ends(0, "fits");
    folder.validate(&["{'action': 'Buy', 'args': [-2]}"], "").ends(20, "line 1");
    let failed = folder.validate(&[CARD, "{'action': 'Buy', 'args': [0]}"], "");
    assert!(failed.code > 30 && failed.stderr.contains("line 2 cannot be followed"), "{}", failed.transcript());
}

#[test]
fn too_many_candidates_are_no_pass() {
    Folder::post("").validate(&["{}", "{}"], "--max-states 12").ends(30, "--max-states allows more");
}
