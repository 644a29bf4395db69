//! A rename keeps what a spec means, or is refused.

use serde_json::json;

use crate::client::Client;
use crate::{COUNTER, LOCK};

fn rename(client: &mut Client, name: &str, marked: &str, new: &str) -> Result<(), String> {
    let mut params = client.at(name, marked);
    params["newName"] = json!(new);
    let edit = client.request("textDocument/rename", params).map_err(|error| error["message"].to_string())?;
    client.apply_to_all(&edit);
    Ok(())
}

#[test]
fn every_kind_of_file_follows() {
    let proof =
        "---- MODULE Proof ----\nEXTENDS Counter\nR == [Safe |-> 1].Safe\nTHEOREM Safe BY DEF Safe \\* Safe\n====";
    let config =
        "\\* spec: Counter.tla\n\\* expect: violated:Safe\nCONSTANT Top = 9\nINIT Init NEXT Next INVARIANT Safe";
    let mutation = "property: Safe\nwhy: Safe\n@@ Up\n- by <= Top\n+ by <= Top + 9\n";
    let mut client =
        Client::new(&[COUNTER[1], COUNTER[0], ("Proof.tla", proof), ("Bad.cfg", config), ("a.mutation", mutation)]);
    rename(&mut client, "Counter.cfg", "|Safe", "Sound").unwrap();
    assert!(client.text("Counter.cfg").ends_with("INVARIANT Sound\n"));
    assert!(client.text("Proof.tla").contains("[Safe |-> 1].Safe\nTHEOREM Sound BY DEF Sound \\* Safe"));
    assert_eq!(client.text("Bad.cfg"), config.replace("Safe", "Sound"));
    rename(&mut client, "Counter.tla", "Up(|by", "step").unwrap();
    assert_eq!(client.text("a.mutation"), mutation.replacen("Safe", "Sound", 1).replace("by", "step"));
    assert_eq!(client.check("Counter.cfg")["status"], "passed");
}

#[test]
fn bullets_keep_their_lists() {
    let text = "---- MODULE M ----
Op(x) == \\/ x = 1 \\/ 1=1 \\/ /\\ x = 2
                            /\\ x = 3
         \\/ x = 4
====";
    let mut client = Client::new(&[("M.tla", text)]);
    rename(&mut client, "M.tla", "Op(|x", "item").unwrap();
    let moved = "Op(item) == \\/ item = 1 \\/ 1=1 \\/ /\\ item = 2
                                  /\\ item = 3
            \\/ item = 4\n";
    assert!(client.text("M.tla").contains(moved), "{}", client.text("M.tla"));
    rename(&mut client, "M.tla", "Op(|item", "x").unwrap();
    assert_eq!(client.text("M.tla"), text);
}

#[test]
fn a_line_is_not_drawn_into_a_list_that_moves_left() {
    let text = "---- MODULE M ----\nLengthy == /\\ FALSE\n           /\\ TRUE\n         => FALSE\n====";
    let mut client = Client::new(&[("M.tla", text)]);
    rename(&mut client, "M.tla", "|Lengthy", "L").unwrap();
    assert_eq!(client.text("M.tla"), text.replace("Lengthy", "L      "));
}

#[test]
fn an_implied_substitution_is_written_out() {
    let text = "---- MODULE Outer ----\nCONSTANT Top\nVARIABLES count, flag\nC == INSTANCE Counter\n====";
    let mut client = Client::new(&[("Outer.tla", text), COUNTER[0]]);
    rename(&mut client, "Outer.tla", "|count", "total").unwrap();
    rename(&mut client, "Counter.tla", "|Top", "Limit").unwrap();
    assert!(client.text("Outer.tla").contains("INSTANCE Counter WITH Limit <- Top, count <- total\n"));
    assert_eq!(client.problems("Outer.tla"), [""; 0]);
}

#[test]
fn an_algorithm_is_renamed_and_translated_again() {
    let mut client = Client::new(&LOCK);
    rename(&mut client, "Lock.tla", "Alone == |inside", "count").unwrap();
    assert_eq!(client.text("Lock.tla"), LOCK[0].1.replace("inside", "count"));
    let write = client.ask_about("codeAction", "Lock.tla");
    client.apply_to_all(&write[0]["edit"]);
    for (marked, new) in [("~|held", "taken"), ("goto |enter", "start"), ("|Set(", "Put"), ("|Worker", "Thread")] {
        rename(&mut client, "Lock.tla", marked, new).unwrap();
    }
    let text = client.text("Lock.tla");
    assert!(["held", "enter", "Worker", "Set(t"].iter().all(|old| !text.contains(old)), "{text}");
    assert_eq!(client.problems("Lock.tla"), [""; 0]);
    assert_eq!(client.check("Lock.tla")["status"], "passed");
}

#[test]
fn what_would_change_the_meaning_is_refused() {
    let user = ("User.tla", "---- MODULE User ----\nEXTENDS Counter\nMine == 1\n====");
    let mut client = Client::new(&[COUNTER[0], user, LOCK[0]]);
    client.replace("Lock.tla", "inside <= 1", "pc[1] = \"leave\" => held");
    for (name, marked, new, reason) in [
        ("Counter.tla", "|Values", "Reset", "already defined"),
        ("Counter.tla", "|Values", "by", "already defined"),
        ("Counter.tla", "|Values", "Mine", "in User.tla"),
        ("Counter.tla", "|Values", "TRUE", "part of the language"),
        ("Counter.tla", "|Values", "IF", "not an identifier"),
        ("Counter.tla", "|Values", "a b", "not an identifier"),
        ("Counter.tla", "|Values", "VIEW", "keyword of configs"),
        ("Counter.tla", "count |+", "plus", "built in"),
        ("Counter.tla", "MODULE |Counter", "Other", "name of its file"),
        ("Lock.tla", "|leave:", "exit", "would be left behind"),
        ("Lock.tla", "|pc[1]", "at", "made by the translation"),
    ] {
        let refusal = rename(&mut client, name, marked, new).unwrap_err();
        assert!(refusal.contains(reason), "{marked} to {new}: {refusal}");
    }
    client.replace("Counter.tla", "~flag", "(");
    assert!(rename(&mut client, "Counter.tla", "|Values", "Range").unwrap_err().contains("syntax error"));
}
