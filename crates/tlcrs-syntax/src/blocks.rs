//! Finds the modules and configs in a file, around which any text may stand.

use std::ops::Range;

/// The start of a line such as `---- MODULE Name ----`.
pub(crate) struct Header {
    /// The offset of the first dash.
    pub start: usize,
    /// The word after the keyword, which may be empty.
    pub name: Range<usize>,
}

/// The headers with `keyword` at or after `from`.
pub(crate) fn headers(text: &str, from: usize, keyword: &str) -> impl Iterator<Item = Header> {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    text[from..].match_indices(keyword).filter_map(move |(at, _)| {
        let (before, after) = (&text[from..from + at], &text[from + at + keyword.len()..]);
        let dashes = before.trim_end_matches([' ', '\t']);
        if !dashes.ends_with("----") || after.starts_with(is_word) {
            return None;
        }
        let name = after.trim_ascii_start();
        let rest = name.trim_start_matches(is_word);
        Some(Header {
            start: from + dashes.trim_end_matches('-').len(),
            name: text.len() - name.len()..text.len() - rest.len(),
        })
    })
}

/// What lies between `---- CONFIG name ----` and the next line that starts with `====`.
pub(crate) fn config_block(text: &str, name: &str) -> Option<Range<usize>> {
    let header = headers(text, 0, "CONFIG").find(|header| &text[header.name.clone()] == name)?;
    let body = text[header.name.end..].trim_start_matches([' ', '\t']).trim_start_matches('-');
    let starts_line = |at: &usize| body[..*at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let length = body.match_indices("====").map(|(at, _)| at).find(starts_line);
    let start = text.len() - body.len();
    Some(start..start + length.unwrap_or(body.len()))
}
