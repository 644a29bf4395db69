//! Keeps the meaning of bulleted lists when edits move their first bullet.
//!
//! The lines that hang under a bullet move as far as it does. Where that would draw a later line
//! into a list, shorter text is padded instead, so that nothing moves left.

use crate::place::{Edit, apply};
use crate::text::{column, is_word, line_at};
use crate::tokens::{Cursor, Token, cursors};

/// A token under which later lines hang, with its column before and after the edits.
struct Anchor {
    old: usize,
    new: usize,
    is_bullet: bool,
}

/// The edits, in order, with those that indent the lines after them. Each lies within one line.
/// `None` if no layout was found that means the same.
pub fn keep_alignment(text: &str, tokens: &[Token], mut edits: Vec<Edit>) -> Option<Vec<Edit>> {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    indented(text, tokens, &edits).or_else(|| {
        for edit in &mut edits {
            let width = text[edit.range.clone()].chars().count();
            edit.text = format!("{:width$}", edit.text);
        }
        indented(text, tokens, &edits)
    })
}

fn indented(text: &str, tokens: &[Token], mut edits: &[Edit]) -> Option<Vec<Edit>> {
    let all: Vec<Cursor> = cursors(tokens).collect();
    let (mut result, mut anchors) = (Vec::new(), Vec::<Anchor>::new());
    for on_line in all.chunk_by(|a, b| !text[a.token().range.end..b.token().range.start].contains(['\n', '\r'])) {
        let first = on_line[0].token().range.start;
        let line = line_at(text, first);
        let old = column(&text[line.start..first]);
        let closed = anchors.split_off(anchors.partition_point(|anchor| anchor.old <= old));
        let new = anchors.last().map_or(old, |anchor| old - anchor.old + anchor.new);
        if closed.iter().any(|anchor| anchor.is_bullet && anchor.new <= new) {
            return None;
        }
        result.extend_from_slice(take_before(&mut edits, first));
        let mut own = Vec::new();
        if new != old {
            let blanks = line.start + text[line.start..first].trim_end_matches([' ', '\t']).len();
            own.push(Edit::new(blanks..first, " ".repeat(new.checked_sub(column(&text[line.start..blanks]))?)));
        }
        own.extend_from_slice(take_before(&mut edits, line.end + 1));
        for cursor in on_line.iter().filter(|cursor| is_anchor(**cursor, cursor.token().range.start == first)) {
            let start = cursor.token().range.start;
            let earlier = own.iter().filter(|edit| edit.range.end <= start);
            let earlier =
                earlier.map(|edit| Edit::new(edit.range.start - line.start..edit.range.end - line.start, &edit.text));
            let before = &text[line.start..start];
            let new = column(&apply(before, &Vec::from_iter(earlier)));
            anchors.push(Anchor { old: column(before), new, is_bullet: !is_word(cursor.text(0)) });
        }
        result.extend(own);
    }
    result.extend_from_slice(edits);
    Some(result)
}

fn take_before<'e>(edits: &mut &'e [Edit], offset: usize) -> &'e [Edit] {
    let (taken, rest) = edits.split_at(edits.partition_point(|edit| edit.range.start < offset));
    *edits = rest;
    taken
}

/// A `/\` after an operand is infix, and its column means nothing. The keywords are only for looks.
fn is_anchor(cursor: Cursor, starts_line: bool) -> bool {
    const BEFORE_OPERAND: [&str; 27] = [
        "IF",
        "THEN",
        "ELSE",
        "IN",
        "CASE",
        "ENABLED",
        "ASSUME",
        "ASSUMPTION",
        "AXIOM",
        "PROVE",
        "THEOREM",
        "LEMMA",
        "COROLLARY",
        "PROPOSITION",
        "SUFFICES",
        "HAVE",
        "WITNESS",
        "BY",
        "USE",
        "ONLY",
        "await",
        "when",
        "if",
        "elsif",
        "while",
        "assert",
        "print",
    ];
    let before = cursor.text(-1);
    let is_operand = (is_word(before) && !BEFORE_OPERAND.contains(&before))
        || before.starts_with(|first: char| first == '"' || first.is_ascii_digit())
        || matches!(before, ")" | "]" | "}" | ">>" | "'");
    match cursor.text(0) {
        "/\\" | "\\/" => starts_line || !is_operand,
        word => matches!(word, "IF" | "LET" | "CASE"),
    }
}
