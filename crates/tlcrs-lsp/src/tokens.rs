//! The tokens of a text that may be half typed, and what their neighbours say of them.

use std::ops::Range;

use tlcrs_syntax::FileId;

use crate::text::{is_word, line_at};

/// Each unclosed string or comment costs another pass over the rest of the text.
const MOST_RESTARTS: usize = 20;

#[derive(Clone, Debug)]
pub struct Token {
    /// Its canonical spelling.
    pub text: String,
    pub range: Range<usize>,
}

/// The tokens of a part of a text. What opens a string or a comment that is never closed is skipped.
pub fn tokens(text: &str, mut part: Range<usize>) -> Vec<Token> {
    let read = |part: Range<usize>| {
        let found = tlcrs_syntax::tokens(&text[part.clone()], FileId::default())?;
        Ok(Vec::from_iter(found.into_iter().map(|token| {
            let range = token.span.range();
            Token { text: token.text, range: part.start + range.start..part.start + range.end }
        })))
    };
    let mut all = Vec::new();
    for _ in 0..MOST_RESTARTS {
        let error: tlcrs_syntax::SyntaxError = match read(part.clone()) {
            Ok(found) => return [all, found].concat(),
            Err(error) => error,
        };
        let fault = part.start + error.span.start as usize;
        all.extend(read(part.start..fault).unwrap_or_default());
        part.start = text.ceil_char_boundary(fault + 1).min(part.end);
    }
    all
}

/// A token among its neighbours.
#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    pub tokens: &'t [Token],
    pub at: usize,
}

pub fn cursors(tokens: &[Token]) -> impl Iterator<Item = Cursor<'_>> {
    (0..tokens.len()).map(move |at| Cursor { tokens, at })
}

impl<'t> Cursor<'t> {
    pub fn token(self) -> &'t Token {
        &self.tokens[self.at]
    }

    /// The token so far ahead or behind, or nothing.
    pub fn text(self, offset: isize) -> &'t str {
        self.at.checked_add_signed(offset).and_then(|at| self.tokens.get(at)).map_or("", |token| &token.text)
    }

    pub fn starts_line(self, text: &str) -> bool {
        let start = self.token().range.start;
        self.at == 0 || self.tokens[self.at - 1].range.end <= line_at(text, start).start
    }

    /// Whether it names a field: `r.name`, `[name |-> …]` or `[name : …]`.
    pub fn is_field(self) -> bool {
        let is_listed = || match self.text(1) {
            "|->" => true,
            ":" => self.opener().is_some_and(|opener| opener.text(0) == "[" && opener.text(2) == ":"),
            _ => false,
        };
        is_word(self.text(0)) && (self.text(-1) == "." || (matches!(self.text(-1), "[" | ",") && is_listed()))
    }

    /// The bracket that is open here.
    pub fn opener(self) -> Option<Self> {
        // No bracket of real specs holds more, and this keeps a pass over all tokens linear.
        const FURTHEST: usize = 2000;
        let mut depth = 0;
        let at = (0..self.at).rev().take(FURTHEST).find(|&at| {
            depth += nesting(&self.tokens[at].text);
            depth > 0
        })?;
        Some(Self { at, ..self })
    }

    /// The last token of the brackets that this one opens, or else itself.
    pub fn closer(self) -> Self {
        let mut depth = 0;
        let at = (self.at..self.tokens.len()).find(|&at| {
            depth += nesting(&self.tokens[at].text);
            depth <= 0
        });
        Self { at: at.unwrap_or(self.tokens.len().saturating_sub(1)), ..self }
    }

    pub fn next(self) -> Self {
        Self { at: self.at + 1, ..self }
    }

    /// The `I` of `I!Name` and of `I(a)!Name`.
    pub fn qualifier(self) -> Option<&'t Token> {
        let before = Self { at: self.at.checked_sub(2).filter(|_| self.text(-1) == "!")?, ..self };
        let name = if before.text(0) == ")" { before.opener()?.at.checked_sub(1)? } else { before.at };
        Some(&self.tokens[name])
    }
}

/// 1 for a token that opens a bracket, and -1 for one that closes one.
pub fn nesting(token: &str) -> isize {
    match token {
        "(" | "[" | "{" | "<<" => 1,
        ")" | "]" | "]_" | "}" | ">>" | ">>_" => -1,
        _ => 0,
    }
}
