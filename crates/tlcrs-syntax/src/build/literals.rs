//! The values of number and string tokens, and the words of a text.

use indexmap::IndexSet;

use crate::ast::{ExprKind, Vocabulary};
use crate::grammar::{Pair, Result, Rule, Source};
use crate::operators::canonical;
use crate::{Span, SyntaxError};

pub(super) fn number(token: &str) -> ExprKind {
    if token.contains('.') {
        return ExprKind::Decimal(token.to_owned());
    }
    let (radix, digits) = match token.as_bytes() {
        [b'\\', b'b' | b'B', ..] => (2, &token[2..]),
        [b'\\', b'o' | b'O', ..] => (8, &token[2..]),
        [b'\\', ..] => (16, &token[2..]),
        _ => (10, token),
    };
    i64::from_str_radix(digits, radix).map_or_else(|_| ExprKind::HugeNumber(token.to_owned()), ExprKind::Number)
}

/// The text that the string `token` stands for.
pub(crate) fn unescape(token: &str, span: Span) -> Result<String> {
    let mut text = String::with_capacity(token.len() - 2);
    let mut characters = token[1..token.len() - 1].chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        let meant = match escaped {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some('f') => '\u{C}',
            Some(literal @ ('"' | '\\')) => literal,
            // SANY allows the token that starts a comment.
            Some('*') => {
                text.push('\\');
                '*'
            }
            Some(unknown) => {
                let message = format!("this string has the unknown escape `\\{unknown}`");
                return Err(SyntaxError::new(span, message).with_hint("a backslash is written `\\\\`"));
            }
        };
        text.push(meant);
    }
    Ok(text)
}

pub(crate) fn vocabulary(source: Source, whole: Pair) -> Result<Vocabulary> {
    let mut identifiers = IndexSet::<&str, ahash::RandomState>::default();
    let mut strings = IndexSet::<String, ahash::RandomState>::default();
    for pair in whole.into_inner().flatten() {
        match pair.as_rule() {
            Rule::name | Rule::field => identifiers.insert(canonical(pair.as_str())),
            Rule::string => strings.insert(unescape(pair.as_str(), source.span(&pair))?),
            _ => continue,
        };
    }
    Ok(Vocabulary {
        identifiers: identifiers.into_iter().map(str::to_owned).collect(),
        strings: strings.into_iter().collect(),
    })
}
