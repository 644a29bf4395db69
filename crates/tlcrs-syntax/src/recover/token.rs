//! Tokens with their layout.

use std::ops::Range;

use crate::Span;
use crate::grammar::{Rule, Source};
use crate::lines::ColumnCursor;

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub text: &'t str,
    pub span: Span,
    pub column: u32,
    /// How many lines lie between the token before and this one: 0 on the same line.
    pub lines_down: usize,
}

impl Token<'_> {
    pub fn start(&self) -> usize {
        self.span.start as usize
    }

    pub fn is_name(&self, source: Source) -> bool {
        source.window(self.start(), self.span.end as usize).starts_with(Rule::name)
    }

    /// Whether a unit could end with it.
    pub fn ends_expression(&self, source: Source) -> bool {
        self.is_name(source)
            || self.text == ">>"
            || self.text.starts_with("----")
            || self.text.ends_with(|last: char| last.is_ascii_digit() || ")]}'\"⟩".contains(last))
    }
}

/// The tokens that start in a part of the text.
pub(super) fn within<'a, 't>(tokens: &'a [Token<'t>], part: &Range<usize>) -> &'a [Token<'t>] {
    let first = |offset| tokens.partition_point(|token| token.start() < offset);
    &tokens[first(part.start)..first(part.end)]
}

/// The tokens from `start` to the end of the text.
pub(super) fn tokens<'t>(source: Source<'t>, start: usize) -> Vec<Token<'t>> {
    let text = source.text;
    let mut columns = ColumnCursor::default();
    let mut last_end = start;
    let token = |span: Span| {
        let gap = &text[std::mem::replace(&mut last_end, span.end as usize)..span.start as usize];
        let lines_down = gap.matches('\n').count().max(gap.matches('\r').count());
        Token { text: &text[span.range()], span, column: columns.column(text, span.start), lines_down }
    };
    source.window(start, text.len()).token_spans().into_iter().map(token).collect()
}
