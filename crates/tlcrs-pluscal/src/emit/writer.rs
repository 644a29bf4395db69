//! Text that knows its column, and where its parts come from.

use tlcrs_syntax::Span;

use crate::expr::Expr;
use crate::{SourceMap, Statement};

#[derive(Default)]
pub(super) struct Writer {
    text: String,
    column: usize,
    map: SourceMap,
    /// The innermost region that is open.
    region: Option<usize>,
}

impl Writer {
    /// The width of the current line so far.
    pub fn column(&self) -> usize {
        self.column
    }

    /// Adds text that has no line break.
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self.column += text.chars().count();
        self
    }

    pub fn spaces(&mut self, count: usize) -> &mut Self {
        self.text.push_str(&" ".repeat(count));
        self.column += count;
        self
    }

    /// Adds spaces up to a column, unless the line is there already.
    pub fn pad_to(&mut self, column: usize) -> &mut Self {
        self.spaces(column.saturating_sub(self.column))
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.text.push('\n');
        self.column = 0;
        self
    }

    /// Ends a definition, and leaves a blank line after it.
    pub fn end_paragraph(&mut self) {
        if self.column > 0 {
            self.end_line();
        }
        self.end_line();
    }

    /// Adds a token that stands for text of the algorithm.
    pub fn copy(&mut self, text: &str, source: Span) -> &mut Self {
        let start = self.text.len();
        self.map.add_token(start..start + text.len(), source);
        self.put(text)
    }

    /// Adds an expression, all of whose lines start from the current column.
    pub fn expr(&mut self, expr: &Expr) -> &mut Self {
        let left = self.column;
        for (token, breaks, gap) in expr.layout() {
            for _ in 0..breaks {
                self.end_line().spaces(left);
            }
            self.spaces(gap);
            match token.span {
                Some(source) => self.copy(&token.text, source),
                None => self.put(&token.text),
            };
        }
        self
    }

    /// Starts a part that comes from `source`. It lasts until the matching [`Writer::close`].
    pub fn open(&mut self, source: Span, statement: Option<Statement>) -> &mut Self {
        self.region = Some(self.map.open(self.text.len(), source, statement, self.region));
        self
    }

    /// Starts the action of the next label.
    pub fn open_step(&mut self, source: Span) -> &mut Self {
        self.open(source, None).map.add_step();
        self
    }

    pub fn close(&mut self) -> &mut Self {
        let region = self.region.expect("a region is open");
        self.region = self.map.close(region, self.text.trim_end_matches('\n').len());
        self
    }

    pub fn finish(self) -> (String, SourceMap) {
        (self.text, self.map)
    }
}
