//! The server's life, and what it outlives.

use serde_json::json;

use crate::client::{Client, position};
use crate::{COUNTER, LOCK};

#[test]
fn it_starts_and_ends_as_the_protocol_says() {
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut client = Client::spawn(&[]);
        assert_eq!(client.request("shutdown", json!(null)).unwrap_err()["code"], -32002);
        assert_eq!(client.initialize(json!({}))["serverInfo"]["name"], "tlcrs");
        if shuts_down {
            client.request("shutdown", json!(null)).unwrap();
            assert_eq!(client.request("textDocument/hover", json!({})).unwrap_err()["code"], -32600);
        }
        client.notify("exit", json!(null));
        assert_eq!(client.server.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn it_ends_with_its_client() {
    let mut client = Client::new(&COUNTER);
    drop(client.server.stdin.take());
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_bad_message_does_not_end_it() {
    let mut client = Client::new(&COUNTER);
    client.send("{ not json");
    while client.receive()["error"]["code"] != -32700 {}
    assert_eq!(client.request("no/such", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!({ "position": 3 })).unwrap_err()["code"], -32602);
    client.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    let far = json!({ "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 });
    for uri in [client.uri("Counter.tla"), client.uri("Absent.tla"), client.uri(""), "untitled:1".into()] {
        for method in ["hover", "definition", "completion", "prepareRename"] {
            let params = json!({ "textDocument": { "uri": uri }, "position": far });
            client.request(&format!("textDocument/{method}"), params).unwrap();
        }
    }
    assert_eq!(client.definition("Counter.tla", "|Up(1)"), "Counter.tla:8 Up");
}

#[test]
fn a_buffer_need_not_be_a_file() {
    let mut client = Client::new(&COUNTER);
    let document =
        json!({ "uri": "untitled:1", "languageId": "", "version": 1, "text": "---- MODULE M ----\nA == B\n====" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let published =
        std::iter::repeat_with(|| client.receive()).find(|message| message["params"]["uri"] == "untitled:1");
    let diagnostics = &published.unwrap()["params"]["diagnostics"];
    assert_eq!(crate::client::column(diagnostics, "message"), ["`B` is not defined"]);
}

/// A panic would be an error in a response, or a diagnostic that speaks of a fault.
#[test]
fn a_file_that_is_cut_off_can_be_worked_with() {
    let mutation = ("a.mutation", "property: Safe\n@@ Counter!Up\n- by ≤ \"x\"\n+ TRUE");
    let wide = ("Wide.tla", "é\r\n---- MODULE Wide ----\r\nA(x) ≜ ∀ y ∈ {\"𝒳\"} : (* é *) [a ↦ x].a\r\n====");
    let mut client = Client::spawn(&COUNTER);
    client.initialize(json!({}));
    for ((name, text), step) in [(wide, 1), (LOCK[0], 7), (COUNTER[1], 3), (mutation, 3)] {
        for (end, _) in text.char_indices().step_by(step) {
            client.open_with(name, &text[..end]);
            assert!(
                client.problems(name).iter().all(|problem| !problem.contains("fault of its own")),
                "{}",
                &text[..end]
            );
            client.outline(name);
            for (method, offset) in [("completion", end), ("hover", text.floor_char_boundary(end.saturating_sub(3)))] {
                let params = json!({ "textDocument": { "uri": client.uri(name) }, "position": position(text, offset) });
                client.request(&format!("textDocument/{method}"), params).unwrap();
            }
        }
        client.close(name);
    }
}
