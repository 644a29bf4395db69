//! The pest grammars, and the text that they read.

use pest::Parser;

use crate::ast::Ident;
use crate::{FileId, MAX_NESTING, MAX_SOURCE_BYTES, Span, SyntaxError, operators};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/tokens.pest"]
#[grammar = "grammar/module.pest"]
#[grammar = "grammar/config.pest"]
pub(super) struct Grammar;

pub(crate) type Pair<'t> = pest::iterators::Pair<'t, Rule>;
pub(crate) type Pairs<'t> = pest::iterators::Pairs<'t, Rule>;
pub(crate) type Result<T> = std::result::Result<T, SyntaxError>;

/// A text, and the part of it that is being parsed.
#[derive(Clone, Copy)]
pub(crate) struct Source<'t> {
    pub text: &'t str,
    pub file: FileId,
    /// The offset at which parsing begins.
    pub(super) start: usize,
    /// The offset at which it ends. Messages may quote the text beyond.
    pub(super) end: usize,
}

impl<'t> Source<'t> {
    pub fn new(text: &'t str, file: FileId) -> Result<Self> {
        if text.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            let message = format!("this file is larger than the limit of {limit} MiB");
            return Err(SyntaxError::new(Span::new(file, 0, 0), message));
        }
        Ok(Self { text, file, start: 0, end: text.len() })
    }

    /// The same text, parsed from `start` and no further than `end`.
    pub fn part(self, start: usize, end: usize) -> Self {
        Self { text: &self.text[..end], start, end, ..self }
    }

    /// Like [`Self::part`], but an error at `end` names what follows.
    pub fn window(self, start: usize, end: usize) -> Self {
        Self { start, end, ..self }
    }

    /// Whether the text that is being parsed begins with a `rule`.
    pub fn starts_with(self, rule: Rule) -> bool {
        Grammar::parse(rule, &self.text[self.start..self.end]).is_ok()
    }

    /// The tokens of the text that is being parsed, faulty or not, without its comments.
    pub fn token_spans(self) -> Vec<Span> {
        let stream = Grammar::parse(Rule::token_stream, &self.text[self.start..self.end]);
        stream.into_iter().flatten().flat_map(Pair::into_inner).map(|token| self.span(&token)).collect()
    }

    pub fn span(self, pair: &Pair) -> Span {
        let span = pair.as_span();
        Span::new(self.file, self.start + span.start(), self.start + span.end())
    }

    /// A name or an operator, in its canonical spelling.
    pub fn ident(self, pair: &Pair) -> Ident {
        Ident { text: operators::canonical(pair.as_str()).to_owned(), span: self.span(pair) }
    }

    /// The token that starts at `offset`; an empty span at the end of the text.
    pub fn token_at(self, offset: u32) -> Span {
        let start = offset as usize;
        let token = Grammar::parse(Rule::token, &self.text[start..]);
        let quote = usize::from(start < self.text.len());
        Span::new(self.file, start, start + token.map_or(quote, |token| token.as_str().len()))
    }
}

/// The next pair, where the grammar promises one.
pub(crate) fn next<'t>(pairs: &mut impl Iterator<Item = Pair<'t>>) -> Pair<'t> {
    pairs.next().expect("the grammar puts a pair here")
}

/// The next pair, if it is a `rule`.
pub(crate) fn next_if<'t>(pairs: &mut Pairs<'t>, rule: Rule) -> Option<Pair<'t>> {
    if pairs.peek()?.as_rule() == rule { pairs.next() } else { None }
}

pub(crate) fn too_deep(span: Span) -> SyntaxError {
    SyntaxError::new(span, format!("this is nested deeper than the limit of {MAX_NESTING} levels"))
        .with_hint("give the inner parts definitions of their own")
}
