//! Tells the author why an edit no longer fits the spec, and what comes nearest.

use std::ops::Range;

use tlcrs_syntax::{FileId, Span, Token};

use super::format::{EditError, dedented};
use super::locate::span_of;
use super::side::common;
use super::{Edit, Original};

/// The most places that are compared in detail in a search for the nearest match.
const NEAR_CANDIDATES: usize = 16;

impl Original {
    pub(super) fn gone(&self, edit: &Edit, tokens: &[Token], wanted: &[String]) -> EditError {
        let near = span_of(&tokens[nearest(tokens, wanted)]);
        let found: String = dedented(self.lines_of(near)).iter().map(|line| format!("\n {line}")).collect();
        let sought: String = edit.find.iter().map(|line| format!("\n-{line}")).collect();
        EditError::Stale(format!(
            "{} does not have the text{sought}\nThe nearest match is at {}:{found}",
            edit.name(),
            self.place(near.file, near.start)
        ))
    }

    pub(super) fn ambiguous(&self, edit: &Edit, tokens: &[Token], starts: &[usize]) -> EditError {
        const SHOWN: usize = 5;
        let mut message =
            format!("{} has the text {} times; add some of the text around it", edit.name(), starts.len());
        for &start in starts.iter().take(SHOWN) {
            let span = tokens[start].span;
            message += &format!("\n{}: {}", self.place(span.file, span.start), self.lines_of(span).trim());
        }
        EditError::Stale(message)
    }

    /// The whole lines that a span touches.
    fn lines_of(&self, span: Span) -> &str {
        let (text, Range { start, end }) = (self.text(span.file), span.range());
        let start = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        &text[start..text[end..].find(['\n', '\r']).map_or(text.len(), |rest| end + rest)]
    }

    pub(super) fn place(&self, file: FileId, offset: u32) -> String {
        let position = self.model.sources.locate(Span { file, start: offset, end: offset }).start;
        format!("{}:{}:{}", self.path(file).display(), position.line, position.column)
    }
}

/// The run of tokens that is most like `wanted`.
fn nearest(tokens: &[Token], wanted: &[String]) -> Range<usize> {
    let names: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
    let length = wanted.len().min(names.len());
    let in_place = |start: usize| names[start..].iter().zip(wanted).filter(|(a, b)| a == b).count();
    let mut starts: Vec<usize> = (0..=names.len() - length).collect();
    starts.sort_by_cached_key(|&start| std::cmp::Reverse(in_place(start)));
    // Tokens may have been added or removed, so each end of a candidate may move.
    let slack = length.div_ceil(2).min(8);
    let stretch = |start: usize| {
        let window = start.saturating_sub(slack)..(start + length + slack).min(names.len());
        let pairs: Vec<_> = common(&names[window.clone()], wanted).collect();
        let (&(first, skipped), &(last, reached)) = pairs.first().zip(pairs.last())?;
        let start = (window.start + first).saturating_sub(skipped);
        let end = (window.start + last + wanted.len() - reached).min(names.len());
        Some((std::cmp::Reverse(pairs.len()), end - start, start))
    };
    let best = starts.into_iter().take(NEAR_CANDIDATES).filter_map(stretch).min();
    best.map_or(0..length, |(_, length, start)| start..start + length)
}
