//! From byte offsets to lines and columns.

use crate::Span;

/// SANY puts a tab stop at every eighth column, and bullets line up by its count.
const TAB_WIDTH: u32 = 8;

/// A place in a text. Both numbers count from 1. Columns count characters, and a tab moves on to
/// the next of the columns 9, 17, 25 and so on.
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
    /// Indexes `text`, whose lines end in LF, CRLF or CR.
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: &usize| match bytes[*at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        let after_breaks = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(after_breaks).collect() }
    }

    /// The position of the character that starts at `offset`.
    pub fn position(&self, text: &str, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = &text[self.starts[line - 1] as usize..offset as usize];
        Position { line: line as u32, column: column_after(1, before) }
    }

    /// The positions of the first and of the last character of `span`, as TLC prints them.
    pub fn bounds(&self, text: &str, span: Span) -> (Position, Position) {
        let last = text[span.range()].char_indices().next_back().map_or(0, |(at, _)| at as u32);
        (self.position(text, span.start), self.position(text, span.start + last))
    }
}

/// The column reached by writing `text` from `column` on.
fn column_after(column: u32, text: &str) -> u32 {
    text.chars().fold(column, |column, character| match character {
        '\n' | '\r' => 1,
        '\t' => column.next_multiple_of(TAB_WIDTH) + 1,
        '\u{FEFF}' => column,
        _ => column + 1,
    })
}

/// Finds columns, in linear time overall when it is asked in text order.
#[derive(Default)]
pub(crate) struct ColumnCursor {
    offset: usize,
    columns_before: u32,
}

impl ColumnCursor {
    pub fn column(&mut self, text: &str, offset: u32) -> u32 {
        let offset = offset as usize;
        if offset < self.offset {
            *self = Self::default();
        }
        let passed = &text[self.offset..offset];
        let column = match passed.bytes().rposition(|byte| byte == b'\n' || byte == b'\r') {
            Some(line_break) => column_after(1, &passed[line_break + 1..]),
            None => column_after(self.columns_before + 1, passed),
        };
        *self = Self { offset, columns_before: column - 1 };
        column
    }
}
