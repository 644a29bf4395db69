//! Edits of a module's text that leave every other token in its column, so that bullets still align.

use std::ops::Range;

/// A text, and what is to stand in place of some parts of it.
pub struct Edits<'t> {
    text: &'t str,
    replacements: Vec<(Range<usize>, String)>,
}

impl<'t> Edits<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, replacements: Vec::new() }
    }

    /// Whether nothing in this range has been replaced.
    pub fn is_free(&self, range: &Range<usize>) -> bool {
        self.replacements.iter().all(|(taken, _)| taken.end <= range.start || range.end <= taken.start)
    }

    /// A part of the text, on a new line and in its own column.
    pub fn quote(&self, range: Range<usize>) -> String {
        format!("{}{}", self.line_up_to(range.start), &self.text[range])
    }

    pub fn replace(&mut self, range: Range<usize>, replacement: String) {
        let replacement = replacement + &self.line_up_to(range.end);
        self.replacements.push((range, replacement));
    }

    pub fn apply(mut self) -> String {
        let mut text = self.text.to_owned();
        self.replacements.sort_by_key(|(range, _)| range.start);
        for (range, replacement) in self.replacements.into_iter().rev() {
            text.replace_range(range, &replacement);
        }
        text
    }

    /// A line break, and blanks up to the column of an offset.
    fn line_up_to(&self, offset: usize) -> String {
        let line = self.text[..offset].rsplit(['\n', '\r']).next().unwrap_or_default();
        std::iter::once('\n').chain(line.chars().map(|it| if it == '\t' { it } else { ' ' })).collect()
    }
}
