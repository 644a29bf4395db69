//! The way back to the algorithm, wherever the translation that is checked comes from.

use tlcrs_pluscal::{Options, Prepared, RoutineKind, StatementKind, prepare};
use tlcrs_syntax::{FileId, Span};

use crate::rewritten;

const POOL: &str = include_str!("specs/Pool.tla");

/// No translation, a current one, one in another layout, a stale one, and markers above the algorithm.
fn variants() -> [Prepared; 5] {
    let text = POOL.replace("} *)\n", "} *)\nAfter == free\n");
    let current = rewritten(&text, &Options::default()).unwrap();
    let reordered =
        current.replace("VARIABLES pc, free, log, stack", "VARIABLES free,\n log, pc, stack").replace('\n', "\r\n");
    let stale = rewritten(&text.replace("print slot", "skip"), &Options::default())
        .unwrap()
        .replace("rest: skip", "rest: print slot");
    let above = text.replace("(* --", "\\* BEGIN TRANSLATION\n\\* END TRANSLATION\n(* --");
    [text, current, reordered, stale, above].map(|text| prepare(&text.into(), FileId::default()).unwrap().unwrap())
}

fn find(prepared: &Prepared, part: &str) -> Span {
    let start = prepared.text.find(part).expect(part);
    Span::new(FileId::default(), start, start + part.len())
}

#[test]
fn generated_text_leads_to_its_source() {
    let pairs = [
        ("slot_[self] > 0", "slot > 0"),
        ("{slot[self]}", "{slot}"),
        ("PrintT(slot_[self])", "print slot"),
        ("log' = Tail(log)", "log := Tail(log)"),
        ("what[self] + 1", "what + 1"),
        ("pc[0] = \"sweep\"", "sweep"),
        ("slot_ \\in [1..2 -> {0, 1}]", "slot \\in {0, 1}"),
        ("Spec ==", "Pool"),
    ];
    for prepared in variants() {
        for (generated, source) in pairs {
            let origin = prepared.origin(find(&prepared, generated)).expect(generated);
            assert_eq!(&prepared.text[origin.range()], source);
            assert_eq!(&prepared.written[prepared.in_written(origin).range()], source);
        }
        let after = find(&prepared, "After == free");
        assert_eq!(prepared.origin(after), None);
        assert_eq!(&prepared.written[prepared.in_written(after).range()], "After == free");
    }
}

#[test]
fn the_outline_has_routines_labels_and_statements() {
    for prepared in variants() {
        let (outline, map) = prepared.algorithm.as_ref().unwrap();
        let text = |span: Span| &prepared.text[span.range()];
        let (client, take) = outline.label_of_action("take").unwrap();
        assert!(matches!(client.kind, RoutineKind::Process { id, is_set: true, .. } if text(id) == "1..2"));
        let slot = &client.variables[0];
        assert_eq!((&*slot.name, &*slot.tla_name, slot.is_per_process), ("slot", "slot_", true));
        let kinds: Vec<_> = take.statements.iter().map(|statement| statement.kind).collect();
        assert_eq!(kinds, [StatementKind::Either, StatementKind::Call, StatementKind::Assign, StatementKind::Goto]);

        let (procedure, take) = outline.label_at("take_").unwrap();
        assert_eq!((&*procedure.name, &*take.name), ("Take", "take"));
        assert_eq!(Vec::from_iter(take.guards().map(|guard| text(guard.expression.unwrap()))), ["free"]);

        let assertion = map.statement(find(&prepared, "\"Failure of").range()).unwrap();
        assert_eq!(
            (text(assertion.span), assertion.macro_call.map(text)),
            ("assert Len(log) < 9", Some("Note(what + 1)"))
        );
        assert!(map.generated(assertion).all(|range| prepared.text[range].starts_with("Assert(Len(log) < 9,")));
    }
}
