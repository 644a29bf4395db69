//! `IOSerialize` and `IODeserialize`.

use super::{CommandOutput, Folder, SUCCESS};

fn assume(folder: &Folder, formula: &str) -> CommandOutput {
    let header = "---- MODULE Stored ----\nEXTENDS Integers, IOUtils\nCONSTANT Nodes";
    folder.write("Stored.tla", format!("{header}\nASSUME {formula}\n===="));
    folder.write("Stored.cfg", "CONSTANT Nodes = {second, first}");
    folder.run("--allow-write Stored")
}

#[test]
fn a_value_comes_back() {
    let value = r#"<<-3, TRUE, "é", 1..1000, {}, [a |-> {<<>>}], [n \in Nodes |-> n], [n \in 0..1 |-> Nodes]>>"#;
    let formula =
        format!(r#"\A zip \in BOOLEAN : IOSerialize({value}, "v", zip) /\ IODeserialize("v", zip) = {value}"#);
    assume(&Folder::new(""), &formula).ends(0, SUCCESS);
}

/// A tuple of a string, a reference to it, a function on an interval, and the config's first model value.
const FROM_TLC: &[u8] = b"\x07\0\x04\x03\0\0\0\x09\xff\xff\xff\xff\0\0\0\x02hi\x1a\0\x01\
                          \x09\0\x01\0\0\0\0\x05\0\0\0\x05\0\x01\x15\0\0";

#[test]
fn the_forms_that_only_tlc_writes_are_read() {
    let folder = Folder::new("");
    folder.write("v", FROM_TLC);
    let formula = r#"\E n \in Nodes : IODeserialize("v", FALSE) = <<"hi", "hi", [k \in {5} |-> TRUE], n>>"#;
    assume(&folder, formula).ends(0, SUCCESS);
}

#[test]
fn what_the_format_cannot_hold_is_an_error() {
    let folder = Folder::new("");
    for (value, message) in [("2^31", "32 bits"), ("\"λ\"", "Latin-1"), ("Nat", "finite")] {
        assume(&folder, &format!(r#"IOSerialize({value}, "v", FALSE)"#)).ends(10, message);
    }
    for (bytes, message) in [
        (&FROM_TLC[..20], "ends too soon"),
        (b"\x05\x7f\xff\xff\xff", "ends too soon"),
        (b"\x07\0\x01\x1a\0\0", "no earlier value"),
        (b"\x15\0\x02", "more model values"),
        (b"{}", "tag of no value"),
        (&b"\x07\0\x01".repeat(20_000), "nest more than"),
    ] {
        folder.write("v", bytes);
        assume(&folder, r#"IODeserialize("v", FALSE) = 0"#).ends(10, message);
    }
    assume(&folder, r#"IODeserialize("v", TRUE) = 0"#).ends(10, "gzip");
}
