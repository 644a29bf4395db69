//! The state of a walk over pest's pairs, and the leaves of the tree.

use tlcrs_syntax::{FileId, LineIndex, Position, Span};

use super::grammar::{Pair, Rule, child, required};
use crate::ast::{Binding, DEFAULT_VALUE, Features, Mentions, Name};
use crate::expr::{Expr, Token, TokenKind};

/// Words that TLA+ reserves, and that can stand first in an argument of a macro.
const NOT_NAMES: [&str; 12] =
    ["TRUE", "FALSE", "BOOLEAN", "STRING", "IF", "CASE", "LET", "CHOOSE", "SUBSET", "UNION", "DOMAIN", "ENABLED"];

pub(super) struct Reader<'t> {
    text: &'t str,
    file: FileId,
    /// The offset in `text` from which the pairs count.
    start: usize,
    /// The last offset that was located, and its position.
    cursor: (usize, Position),
    pub features: Features,
    /// Those of the routine that is being read.
    pub mentions: Mentions,
    pub in_macro: bool,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, file: FileId, start: usize, hidden_lines: u32) -> Self {
        let mut first = LineIndex::new(&text[..start]).position(text, start as u32);
        first.line -= hidden_lines;
        let (features, mentions) = Default::default();
        Self { text, file, start, cursor: (start, first), features, mentions, in_macro: false }
    }

    /// Where a pair begins. It must be asked in the order of the text, which keeps it linear.
    pub fn position(&mut self, pair: &Pair) -> Position {
        let target = self.start + pair.as_span().start();
        let (offset, at) = &mut self.cursor;
        let mut passed = self.text[*offset..target].chars().peekable();
        while let Some(character) = passed.next() {
            match character {
                '\r' if passed.peek() == Some(&'\n') => {}
                '\r' | '\n' => *at = Position { line: at.line + 1, column: 1 },
                '\t' => at.column = at.column.next_multiple_of(8) + 1,
                _ => at.column += 1,
            }
        }
        *offset = target;
        *at
    }

    /// A pair's text, without the `;` and the spaces at its end.
    pub fn span(&self, pair: &Pair) -> Span {
        let mut last = pair.clone();
        while let Some(inner) = last.clone().into_inner().rfind(|inner| inner.as_rule() != Rule::semicolon) {
            last = inner;
        }
        Span::new(self.file, self.start + pair.as_span().start(), self.start + last.as_span().end())
    }

    /// A name. That after `goto` may have quotes.
    pub fn name(&self, pair: &Pair) -> Name {
        Name { text: pair.as_str().trim_matches('"').to_owned(), span: self.span(pair) }
    }

    pub fn expression(&mut self, pair: Pair) -> Expr {
        Expr::new(pair.into_inner().map(|token| self.token(&token)).collect())
    }

    fn token(&mut self, pair: &Pair) -> Token {
        let text = pair.as_str();
        let kind = match pair.as_rule() {
            Rule::string => TokenKind::String,
            Rule::word if !text.bytes().all(|byte| byte.is_ascii_digit()) && !NOT_NAMES.contains(&text) => {
                TokenKind::Name
            }
            _ => TokenKind::Other,
        };
        let Position { line, column } = self.position(pair);
        Token { text: text.to_owned(), kind, line, column: column as i32, span: Some(self.span(pair)) }
    }

    pub fn binding(&mut self, pair: &Pair) -> Binding {
        let at = self.position(pair);
        let value = child(pair, &[Rule::expression]).map(|value| self.expression(value));
        self.features.default_value |= value.is_none();
        Binding {
            name: self.name(&required(pair, &[Rule::name])),
            at,
            span: self.span(pair),
            is_member: child(pair, &[Rule::member]).is_some(),
            value: value.unwrap_or_else(|| Expr::token(TokenKind::Other, DEFAULT_VALUE)),
        }
    }
}
