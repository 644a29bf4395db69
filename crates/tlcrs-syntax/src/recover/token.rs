//! Tokens with their layout.

use crate::Span;
use crate::grammar::Source;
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
