//! The check on save.

use serde_json::json;

use crate::client::{Client, column, list};
use crate::{COUNTER, LOCK};

const NONE: [&str; 0] = [];

fn hints(client: &mut Client, name: &str) -> Vec<String> {
    let shown = |hint: &serde_json::Value| {
        format!("{}: {}", hint["position"]["line"].as_u64().unwrap() + 1, hint["label"].as_str().unwrap())
    };
    list(&client.ask_about("inlayHint", name)).iter().map(shown).collect()
}

fn with_budget(client: &mut Client, milliseconds: u64) {
    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "budgetMs": milliseconds } }));
}

#[test]
fn a_pass_shows_each_actions_count_until_the_next_edit() {
    let mut client = Client::new(&COUNTER);
    let result = client.check("Counter.tla");
    assert_eq!((&result["status"], &result["distinctStates"]), (&json!("passed"), &json!(8)));
    assert_eq!(client.problems("Counter.tla"), NONE);
    let counts = ["1: No error in all 8 states (Counter.cfg)", "8: 6 steps, 6 new states", "11: 2 steps, 1 new state"];
    assert_eq!(hints(&mut client, "Counter.tla"), counts);
    assert_eq!(list(&client.ask_about("codeLens", "Counter.tla"))[1]["command"]["title"], "6 steps, 6 new states");
    client.replace("Counter.cfg", "3", "4");
    assert_eq!(hints(&mut client, "Counter.tla"), NONE);
}

#[test]
fn a_violation_is_at_its_false_conjunct_with_its_trace() {
    let mut client = Client::new(&COUNTER);
    client.replace("Counter.tla", "count < 9", "count < 2");
    assert_eq!(client.check("Counter.tla")["status"], "failed");
    assert_eq!(client.problems("Counter.tla"), ["error `count < 2`: Invariant Safe is violated (Counter.cfg)"]);
    let violation = client.diagnostics("Counter.tla").remove(0);
    assert!(violation["message"].as_str().unwrap().contains("count: 1 → 2"), "{violation}");
    let steps = &violation["relatedInformation"];
    assert_eq!(column(steps, "message")[1..], ["State 2: Up(1); count: 0 → 1", "State 3: Up(1); count: 1 → 2"]);
    assert!(client.show(&steps[1]["location"]).starts_with("Counter.tla:8 Up(by)"));
    client.replace("Counter.tla", "count < 2", "count < 4");
    assert_eq!(client.problems("Counter.tla"), NONE);
}

#[test]
fn a_dead_action_is_dimmed() {
    let mut client = Client::new(&COUNTER);
    client.replace(
        "Counter.tla",
        "Next == Up(1)",
        "Jump == count > 7 /\\ UNCHANGED <<count, flag>>\nNext == Jump \\/ Up(1)",
    );
    client.check("Counter.tla");
    let dimmed = "hint `Jump == count > 7 /\\ UNCHANGED <<count, flag>>`: Jump is never taken in Counter.cfg";
    assert!(client.problems("Counter.tla").contains(&dimmed.to_owned()), "{:?}", client.problems("Counter.tla"));
    assert!(client.diagnostics("Counter.tla").iter().any(|found| found["tags"] == json!([1])));
}

#[test]
fn a_search_out_of_budget_is_no_pass_and_dims_nothing() {
    // The first has too many states, and the second never finishes its first.
    for conjunct in ["count >= 0", "\\A a, b, c \\in 1..100000 : a + b + c > count"] {
        let mut client = Client::new(&COUNTER);
        with_budget(&mut client, 50);
        client.replace("Counter.cfg", "3", "2000000000");
        client.replace("Counter.tla", "count < 9", conjunct);
        let result = client.check("Counter.tla");
        assert_eq!(result["status"], "incomplete", "{result}");
        let problems = client.problems("Counter.tla");
        assert!(
            problems.len() == 1 && problems[0].starts_with("information `Counter`: The check is incomplete"),
            "{problems:?}"
        );
        assert!(
            hints(&mut client, "Counter.tla")
                .iter()
                .all(|hint| hint.ends_with("so far") || hint.contains("incomplete"))
        );
    }
}

#[test]
fn the_next_edit_ends_the_check() {
    let mut client = Client::new(&COUNTER);
    client.replace("Counter.tla", "count < 9", "\\A a, b, c \\in 1..100000 : a + b + c >= count");
    client.save("Counter.tla");
    assert_eq!(client.status()["status"], "running");
    assert_eq!(client.definition("Counter.tla", "|Up(1)"), "Counter.tla:8 Up");
    client.replace("Counter.tla", "100000", "2");
    assert_eq!(client.status()["status"], "cleared");
    // A process that went on would be the server's child for a minute.
    let children = format!("/proc/{0}/task", client.server.id());
    let has_children = || {
        let threads = std::fs::read_dir(&children).into_iter().flatten().flatten();
        threads.filter_map(|thread| std::fs::read(thread.path().join("children")).ok()).any(|list| !list.is_empty())
    };
    assert!((0..300).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        !has_children()
    }));
    assert_eq!(client.check("Counter.tla")["status"], "passed");
}

#[test]
fn no_file_is_written_and_no_program_is_run() {
    for effect in [r#"IOExec(<<"touch", "made">>).exitValue = 0"#, r#"JsonSerialize("made", <<count>>)"#] {
        let mut client = Client::new(&COUNTER);
        client.replace("Counter.tla", "Naturals", "Naturals, IOUtils, Json");
        client.replace("Counter.tla", "count < 9", effect);
        assert_eq!(client.check("Counter.tla")["status"], "error");
        assert!(client.problems("Counter.tla")[0].contains("Not checked: a check on save writes no file"));
        client.replace("Counter.tla", "Values ==", &format!("Effect == {}\nValues ==", effect.replace("count", "1")));
        client.ask("hover", "Counter.tla", "|Effect");
        assert_eq!(client.path("").read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_module_is_checked_by_the_model_that_uses_it() {
    let model = "---- MODULE MC ----\nEXTENDS Counter\nSmall == count < 1\n====";
    let config = "\\* spec: ../MC.tla\nCONSTANT Top = 2 INIT Init NEXT Next INVARIANTS Safe Small";
    let mut client = Client::new(&[COUNTER[0], ("MC.tla", model), ("configs/Two.cfg", config)]);
    assert_eq!(client.check("Counter.tla")["config"], client.uri("configs/Two.cfg"));
    assert_eq!(client.problems("Counter.tla"), ["error `Counter`: in MC.tla: Invariant Small is violated (Two.cfg)"]);
    client.open("MC.tla");
    assert_eq!(client.problems("MC.tla"), ["error `count < 1`: Invariant Small is violated (Two.cfg)"]);
    client.replace("MC.tla", "< 1", "< 3");
    assert_eq!(client.check("Counter.tla")["status"], "passed", "the unsaved buffer counts");
}

#[test]
fn the_config_that_was_saved_last_is_the_one() {
    let large = COUNTER[1].1.replace("3", "20") + "\\* spec: Counter.tla\n\\* expect: violated:Safe\n";
    let mut client = Client::new(&[COUNTER[0], COUNTER[1], ("Large.cfg", &large)]);
    assert_eq!(client.check("Counter.tla")["status"], "passed");
    client.open("Large.cfg");
    client.check("Large.cfg");
    client.check("Counter.tla");
    assert_eq!(
        client.problems("Counter.tla"),
        ["information `count < 9`: Invariant Safe is violated, as Large.cfg expects"]
    );
    client.close("Large.cfg");
    std::fs::remove_file(client.path("Large.cfg")).unwrap();
    assert_eq!(client.check("Counter.tla")["status"], "passed");
}

#[test]
fn deadlocks_and_errors_are_located() {
    let mut client = Client::new(&COUNTER);
    client.replace("Counter.tla", " \\/ Reset", "");
    client.check("Counter.tla");
    assert!(client.problems("Counter.tla")[0].contains("Deadlock reached"));
    client.replace("Counter.tla", "count < 9", "count + flag < 9");
    assert_eq!(client.check("Counter.tla")["status"], "error");
    assert!(
        client.problems("Counter.tla")[0].starts_with("error `count + flag`: "),
        "{:?}",
        client.problems("Counter.tla")
    );
}

#[test]
fn an_algorithm_is_checked_as_it_is_written() {
    let mut client = Client::new(&LOCK);
    client.replace("Lock.tla", "await Free;", "");
    client.check("Lock.tla");
    assert_eq!(client.problems("Lock.tla"), ["error `inside <= 1`: Invariant Alone is violated (Lock.cfg)"]);
    let step = client.diagnostics("Lock.tla")[0]["relatedInformation"][1]["location"].clone();
    assert_eq!(client.show(&step), "Lock.tla:11 enter");
    assert!(hints(&mut client, "Lock.tla").iter().any(|hint| hint.starts_with("14: ")));
}

#[test]
fn the_handlers_inside_an_action_are_counted_and_dimmed_too() {
    let text = "---- MODULE Mail ----
VARIABLE box
OnPing(m) == m = \"ping\" /\\ box' = {\"pong\"}
OnPong(m) == m = \"pong\" /\\ box' = {\"ping\"}
OnBoth(m) == box = {\"ping\", \"pong\"} /\\ box' = {m}
Init == box = {\"ping\"}
Next == \\E m \\in box : OnPing(m) \\/ OnPong(m) \\/ OnBoth(m)
====";
    let mut client = Client::new(&[("Mail.tla", text), ("Mail.cfg", "INIT Init NEXT Next")]);
    client.check("Mail.tla");
    let counts = ["3: 1 step, 1 new state", "4: 1 step, 0 new states", "5: never taken", "7: 2 steps, 1 new state"];
    assert_eq!(hints(&mut client, "Mail.tla")[1..], counts);
    assert!(client.problems("Mail.tla").iter().any(|problem| problem.starts_with("hint `OnBoth(m) == ")));
}
