//! Finds the comment that describes a definition.

use crate::names::Symbol;
use crate::text::{line_at, module_name};
use crate::tokens::{Token, tokens};

const MOST_LINES: usize = 40;

/// The comment just above the symbol's definition, or at its start, or after it on its line.
pub fn of(text: &str, symbol: &Symbol) -> Option<String> {
    let mut all = tokens(text, module_name(text).map_or(0, |name| name.start)..text.len());
    let position = |all: &[Token]| all.binary_search_by_key(&symbol.extent.start, |token| token.range.start).ok();
    if position(&all).is_none() {
        // It is in an algorithm, which is itself in a comment.
        let start = text[..symbol.extent.start].rfind("algorithm")?;
        all = tokens(text, start..line_at(text, symbol.extent.end).end);
    }
    let first = position(&all)?;
    let gap_before = |at: usize| {
        let start = at.checked_sub(1).and_then(|at| all.get(at)).map_or(0, |token| token.range.end);
        &text[start..all.get(at).map_or_else(|| line_at(text, start).end, |token| token.range.start)]
    };
    let is_keyword = |word: &str| ["CONSTANT", "VARIABLE", "variable"].iter().any(|start| word.starts_with(start));
    let is_alone = all.get(first + 1).is_none_or(|next| next.text != ",");
    let keyword = first.checked_sub(1).filter(|&at| is_keyword(&all[at].text) && is_alone);
    let end = all.partition_point(|token| token.range.start < symbol.extent.end);
    let body = (first..end).find(|&at| all[at].text == "==").map(|at| at + 1);
    let after = end + usize::from(all.get(end).is_some_and(|token| matches!(&*token.text, "," | ";")));
    let beside = gap_before(after).split(['\n', '\r']).next();
    let candidates =
        [Some(above(gap_before(first))), body.map(gap_before), beside, keyword.map(|at| above(gap_before(at)))];
    candidates.into_iter().flatten().map(plain).find(|comment| !comment.is_empty())
}

/// The last paragraph of what stands between two tokens, if it has lines of its own.
fn above(gap: &str) -> &str {
    let own_lines = gap.split_once('\n').map_or("", |(_, rest)| rest);
    let lines = own_lines.split_inclusive('\n').rev();
    let paragraph = lines.take_while(|line| !line.trim().is_empty() || !line.ends_with('\n'));
    let mut start = own_lines.len() - paragraph.map(str::len).sum::<usize>();
    // A block may have blank lines in it.
    if own_lines[start..].matches("*)").count() > own_lines[start..].matches("(*").count() {
        start = own_lines[..start].rfind("(*").unwrap_or(own_lines.len());
    }
    let comment = &own_lines[start..];
    if ["--algorithm", "--fair", " TRANSLATION"].iter().any(|mark| comment.contains(mark)) { "" } else { comment }
}

/// Without the marks and the boxes around it.
fn plain(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let line = line.trim().trim_start_matches("\\*").trim_start_matches("(*").trim_end_matches("*)");
        line.trim_matches('*').trim()
    });
    Vec::from_iter(lines.take(MOST_LINES)).join("\n").trim().to_owned()
}
