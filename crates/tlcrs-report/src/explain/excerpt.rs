//! Numbered lines of source, with a stretch underlined.

use std::ops::Range;

use tlcrs_check::Location;
use tlcrs_check::pluscal::Label;

use super::writer::{FAINT, UNDERLINE, Writer};
use crate::diagnostic::file_position;
use crate::pluscal::stretches;

const MOST_UNDERLINED_LINES: usize = 6;
pub const MOST_LISTED_LINES: usize = 30;

/// A location's bytes, from the line before it if that one holds the head of its definition.
pub fn with_header(location: &Location) -> Range<usize> {
    let Range { start, end } = location.bytes();
    let before = location.source()[..start].trim_end();
    let is_header = before.ends_with("==") || before.ends_with('≜');
    if is_header { before.rfind('\n').map_or(0, |at| at + 1)..end } else { start..end }
}

/// A line of source, with the offset of its first byte.
struct Line<'s> {
    number: usize,
    start: usize,
    text: &'s str,
}

fn lines(source: &str, bytes: Range<usize>) -> impl Iterator<Item = Line<'_>> {
    let all = source.split_inclusive('\n').zip(1..).scan(0, |offset, (text, number)| {
        let start = std::mem::replace(offset, *offset + text.len());
        Some(Line { number, start, text })
    });
    all.skip_while(move |line| line.start + line.text.len() <= bytes.start)
        .take_while(move |line| line.start < bytes.end)
}

impl Writer {
    pub(super) fn excerpt(&mut self, location: &Location) {
        let bytes = location.bytes();
        self.line(2, &self.paint(FAINT, file_position(location)));
        let mut lines = lines(location.source(), bytes.clone());
        for line in lines.by_ref().take(MOST_UNDERLINED_LINES) {
            let text = line.text.trim_end();
            self.numbered(line.number, text);
            let indent = text.len() - text.trim_start().len();
            let from = bytes.start.saturating_sub(line.start).max(indent);
            if let Some(marked) = text.get(from..text.len().min(bytes.end - line.start)) {
                // Tabs stay tabs, so that the marks line up at any tab width.
                let blank = |c| if c == '\t' { c } else { ' ' };
                let margin: String = text[..from].chars().map(blank).collect();
                let marks = self.paint(UNDERLINE, "^".repeat(marked.chars().count()));
                self.numbered("", &(margin + &marks));
            }
        }
        self.ellipsis(lines);
    }

    pub(super) fn listing(&mut self, location: &Location) {
        let mut lines = lines(location.source(), with_header(location));
        for line in lines.by_ref().take(MOST_LISTED_LINES) {
            self.numbered(line.number, line.text.trim_end());
        }
        self.ellipsis(lines);
    }

    /// The first lines of the PlusCal step at a label.
    pub(super) fn step_listing(&mut self, label: &Label, most: usize) {
        let mut lines = stretches(label).into_iter().flat_map(|stretch| lines(label.location.source(), stretch));
        for line in lines.by_ref().take(most) {
            self.numbered(line.number, line.text.trim_end());
        }
        self.ellipsis(lines);
    }

    fn ellipsis<'s>(&mut self, mut rest: impl Iterator<Item = Line<'s>>) {
        if rest.next().is_some() {
            self.numbered("", "...");
        }
    }

    fn numbered(&mut self, number: impl std::fmt::Display, text: &str) {
        let gutter = self.paint(FAINT, format!("{number:>5} │"));
        self.line(0, format!("{gutter} {text}").trim_end());
    }
}
