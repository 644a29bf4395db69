//! Reads a text that is known to parse, one token at a time, and collects the comments that it passes.

use std::collections::VecDeque;
use std::ops::Range;

use crate::doc::advance;

/// Where a comment stands in the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// After code on the same line.
    Trailing,
    /// Directly under a trailing comment, which it continues.
    Continuing,
    /// On lines of its own.
    Alone,
}

/// Comments that follow one another on a line.
#[derive(Clone)]
pub(crate) struct Passed {
    pub range: Range<usize>,
    pub column: usize,
    pub place: Place,
    pub follows_blank_line: bool,
}

pub(crate) struct Cursor<'t> {
    pub text: &'t str,
    /// The start of the next token.
    pub offset: usize,
    /// Its column, from 0.
    pub column: usize,
    /// Whether it is the first token of its line.
    pub starts_line: bool,
    /// Whether a blank line lies between it and the last token or pending comment.
    pub follows_blank_line: bool,
    /// The comments that end their lines, and are not yet written.
    pub pending: VecDeque<Passed>,
    /// A comment before the next token, on the same line.
    pub inline: Option<Passed>,
}

impl<'t> Cursor<'t> {
    /// At the token that starts at `offset`.
    pub fn new(text: &'t str, offset: usize) -> Self {
        let (pending, column) = (VecDeque::new(), column_at(text, offset));
        Self { text, offset, column, starts_line: true, follows_blank_line: false, pending, inline: None }
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    /// Forgets the pending comments, and goes on from `offset`, where a token or a comment ends.
    pub fn seek(&mut self, offset: usize) {
        *self = Self::new(self.text, offset);
        self.take(0);
    }

    /// Takes a token of `length` bytes, and moves on to the next.
    pub fn take(&mut self, length: usize) -> &'t str {
        let token = self.pass(length);
        self.starts_line = false;
        loop {
            let rest = self.rest();
            let blanks = self.pass(rest.len() - rest.trim_start_matches(is_blank).len());
            let breaks = blanks.matches(['\n', '\r']).count() - blanks.matches("\r\n").count();
            self.starts_line |= breaks > 0;
            self.follows_blank_line = breaks > 1;
            let (start, column) = (self.offset, self.column);
            let comments = self.pass(comments_on_line(self.rest()));
            if comments.is_empty() {
                return token;
            }
            let above = self.pending.back().filter(|above| above.place != Place::Alone);
            let place = match breaks {
                0 if self.pending.is_empty() => Place::Trailing,
                0 if above.is_some() => Place::Continuing,
                1 if above.is_some_and(|above| above.column.abs_diff(column) <= 1) => Place::Continuing,
                _ => Place::Alone,
            };
            let passed = Passed { range: start..self.offset, column, place, follows_blank_line: breaks > 1 };
            let next = self.rest().trim_start_matches(is_space);
            if next.is_empty() || next.starts_with(['\n', '\r']) || comments.contains(['\n', '\r']) {
                self.pending.push_back(passed);
            } else {
                self.pass(self.rest().len() - next.len());
                self.inline = Some(passed);
                return token;
            }
        }
    }

    /// Gives the comment before the next token a line of its own.
    pub fn detach_inline(&mut self) {
        if let Some(comment) = self.inline.take() {
            let place = if self.pending.is_empty() { comment.place } else { Place::Alone };
            self.pending.push_back(Passed { place, ..comment });
            self.follows_blank_line = false;
        }
    }

    fn pass(&mut self, length: usize) -> &'t str {
        let passed = &self.rest()[..length];
        self.offset += length;
        self.column = advance(self.column, passed);
        passed
    }
}

fn column_at(text: &str, offset: usize) -> usize {
    let line = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    advance(0, text[line..offset].trim_start_matches('\u{FEFF}'))
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

fn is_space(character: char) -> bool {
    is_blank(character) && !matches!(character, '\n' | '\r')
}

/// The length of the comments that `text` starts with, as long as only spaces part them.
fn comments_on_line(text: &str) -> usize {
    let mut end = 0;
    loop {
        let next = text[end..].trim_start_matches(is_space);
        match comment_length(next) {
            0 => return end,
            length => end = text.len() - next.len() + length,
        }
    }
}

fn comment_length(text: &str) -> usize {
    if text.starts_with("\\*") {
        return text.find(['\n', '\r']).unwrap_or(text.len());
    }
    let (mut at, mut depth) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2) {
            Some(b"(*") => (at, depth) = (at + 2, depth + 1),
            _ if depth == 0 => return 0,
            Some(b"*)") if depth == 1 => return at + 2,
            Some(b"*)") => (at, depth) = (at + 2, depth - 1),
            Some(_) => at += 1,
            None => return text.len(),
        }
    }
}
