//! The problems that are shown as one types.

use serde_json::json;

use crate::client::Client;
use crate::{COUNTER, LOCK};

const NONE: [&str; 0] = [];

#[test]
fn errors_come_and_go_with_edits() {
    let mut client = Client::new(&COUNTER);
    assert_eq!(client.problems("Counter.tla"), NONE);
    client.replace("Counter.tla", "count < 9", "cuont < 9");
    assert_eq!(client.problems("Counter.tla"), ["error `cuont`: `cuont` is not defined"]);
    assert!(client.diagnostics("Counter.tla")[0]["message"].as_str().unwrap().contains("did you mean `count`?"));
    client.replace("Counter.tla", "cuont", "count");
    assert_eq!(client.problems("Counter.tla"), NONE);
}

#[test]
fn every_syntax_error_is_shown_and_none_that_follows_from_one() {
    let mut client = Client::new(&COUNTER);
    client.replace("Counter.tla", "0..Top", "(0..Top");
    client.replace("Counter.tla", "~flag", "~flag )");
    let problems = client.problems("Counter.tla");
    assert!(problems.len() == 2 && problems.iter().all(|it| !it.contains("not defined")), "{problems:?}");
}

#[test]
fn unsaved_buffers_count_across_modules() {
    let mut client =
        Client::new(&[("User.tla", "---- MODULE User ----\nEXTENDS Counter\nX == Values\n===="), COUNTER[0]]);
    client.replace("Counter.tla", "Values ==", "Range ==");
    let broken =
        ["error `Counter`: in Counter.tla: `Values` is not defined", "error `Values`: `Values` is not defined"];
    assert_eq!(client.problems("User.tla"), broken);
    client.close("Counter.tla");
    assert_eq!(client.problems("User.tla"), NONE);
    assert_eq!(client.problems("Counter.tla"), NONE);
}

#[test]
fn a_module_may_exist_only_as_a_buffer_or_come_from_outside() {
    let mut client = Client::new(&[("User.tla", "---- MODULE User ----\nEXTENDS New, Late\n====")]);
    client.open_with("New.tla", "---- MODULE New ----\n====");
    assert_eq!(client.problems("User.tla"), ["error `Late`: cannot find the module `Late`"]);
    client.write("Late.tla", "---- MODULE Late ----\n====");
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": client.uri("Late.tla"), "type": 1 }] }),
    );
    assert_eq!(client.problems("User.tla"), NONE);
}

#[test]
fn library_folders_are_a_setting() {
    let mut client =
        Client::new(&[("User.tla", "---- MODULE User ----\nEXTENDS Counter\n===="), ("lib/Counter.tla", COUNTER[0].1)]);
    assert_eq!(client.problems("User.tla").len(), 1);
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "tlcrs": { "library": ["lib"] } } }));
    assert_eq!(client.problems("User.tla"), NONE);
}

#[test]
fn a_config_is_checked_against_its_spec() {
    let config = "\\* spec: ../Counter.tla\nINIT Init\nNEXT Next\nINVARIANT Saef\n";
    let mut client = Client::new(&[("configs/Small.cfg", config), COUNTER[0]]);
    assert_eq!(client.problems("configs/Small.cfg"), ["error `Saef`: the module `Counter` does not define `Saef`"]);
    client.replace("configs/Small.cfg", "Saef", "Safe");
    assert!(client.problems("configs/Small.cfg")[0].ends_with("in Counter.tla: the constant `Top` has no value"));
    client.replace("Counter.tla", "CONSTANT Top", "Top == 3");
    assert_eq!(client.problems("configs/Small.cfg"), NONE);
}

#[test]
fn another_programs_config_is_left_alone() {
    let mut client = Client::new(&[("setup.cfg", "[metadata]\nname = x\n"), COUNTER[0]]);
    assert_eq!(client.problems("setup.cfg"), NONE);
}

#[test]
fn named_warnings_need_no_search() {
    let mut client = Client::new(&COUNTER);
    client.replace("Counter.cfg", "INVARIANT", "PROPERTY");
    let warning = client.diagnostics("Counter.cfg").remove(0);
    assert!(warning["severity"] == 2 && warning["code"].is_string(), "{warning}");
}

#[test]
fn an_algorithms_errors_are_in_the_algorithm() {
    let mut client = Client::new(&LOCK);
    assert_eq!(client.problems("Lock.tla"), NONE);
    client.replace("Lock.tla", "await Free", "await Fere");
    assert_eq!(client.problems("Lock.tla"), ["error `Fere`: `Fere` is not defined"]);
    client.replace("Lock.tla", "goto enter", "goto nowhere");
    let problems = client.problems("Lock.tla");
    assert!(problems.len() == 1 && problems[0].contains("nowhere"), "{problems:?}");
}

#[test]
fn a_mutation_is_tried_on_its_spec() {
    let name = "mutations/Counter/over.mutation";
    let mutation = "property: Safe\n\n@@ Reset\n- count' = 0\n+ count' = 1\n@@ Up\n- count + by <= Top\n+ TRUE\n";
    let mut client = Client::new(&[(name, mutation), COUNTER[0], COUNTER[1], LOCK[0], LOCK[1]]);
    assert_eq!(client.problems(name), NONE);
    client.replace("Counter.tla", "<= Top", "< Top + 1");
    assert!(client.problems(name)[0].starts_with("error `- count + by <= Top`: "));
    client.replace(name, "Safe", "Sound");
    assert!(client.problems(name)[0].starts_with("error `property: Sound`: the config does not check Sound"));
    client.replace(name, "@@ Reset\n", "");
    assert_eq!(client.problems(name), ["error `- count' = 0`: a `-` line needs `@@ Name` above it"]);
}

const WIDE: &str = "---- MODULE Wide ----\r\nA == ∀ x ∈ {\"é𝒳\"} : x ≠ nowhere\r\n====\r\n";

#[test]
fn positions_are_in_the_clients_units() {
    for (encoding, column) in [("utf-8", 34), ("utf-16", 25), ("utf-32", 24)] {
        let mut client = Client::spawn(&[("Wide.tla", WIDE)]);
        let result = client.initialize(json!({ "general": { "positionEncodings": ["ebcdic", encoding] } }));
        assert_eq!(result["capabilities"]["positionEncoding"], encoding);
        client.open("Wide.tla");
        assert_eq!(client.diagnostics("Wide.tla")[0]["range"]["start"], json!({ "line": 1, "character": column }));
    }
}

#[test]
fn edits_land_after_wide_characters_and_crlf() {
    let mut client = Client::new(&[("Wide.tla", WIDE)]);
    client.replace("Wide.tla", "nowhere", "x\r\nB ≜ A ∧ gone");
    assert_eq!(client.problems("Wide.tla"), ["error `gone`: `gone` is not defined"]);
    assert_eq!(client.definition("Wide.tla", "≠ |x"), "Wide.tla:2 x");
}
