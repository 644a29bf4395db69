//! From byte offsets to lines and columns.

use crate::Span;

/// A place in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// Where the lines of one text start. Its methods take that same text.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    /// Indexes `text`.
    pub fn new(text: &str) -> Self {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Self {
            starts: std::iter::once(0).chain(breaks).collect(),
        }
    }

    /// The position of the character that starts at `offset`.
    pub fn position(&self, text: &str, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = &text[self.starts[line - 1] as usize..offset as usize];
        Position {
            line: line as u32,
            column: before.chars().count() as u32 + 1,
        }
    }

    /// The positions of the first and of the last character of `span`, as TLC prints them.
    pub fn bounds(&self, text: &str, span: Span) -> (Position, Position) {
        let last = text[span.range()]
            .char_indices()
            .next_back()
            .map_or(0, |(at, _)| at as u32);
        (
            self.position(text, span.start),
            self.position(text, span.start + last),
        )
    }
}
