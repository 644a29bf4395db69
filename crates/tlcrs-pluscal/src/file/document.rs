//! Finds the algorithm and its translation in a file, and writes the file with a new translation.

use std::ops::Range;

use tlcrs_syntax::{FileId, LineIndex, Span};

use super::markers::{Slots, checksum_of_lines, find_markers, line_at, line_end, with_checksums, with_trailing_spaces};
use crate::options::is_word_char;
use crate::translation::translate;
use crate::{Diagnostic, Options, Translation};

/// What to do about a BEGIN line that has no checksums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checksums {
    /// Give it both.
    Add,
    /// Leave it so, as pcal.trans does.
    OnlyUpdate,
}

/// The text of a file that has an algorithm.
#[derive(Clone, Debug)]
pub struct Document<'t> {
    pub(super) text: &'t str,
    pub(super) file: FileId,
    /// `--algorithm` or `--fair`.
    pub(super) header: Range<usize>,
    /// Whether the header is followed by what can start an algorithm, and so is no mere mention.
    pub(super) is_plausible: bool,
    /// The BEGIN line.
    pub(super) begin: Option<Range<usize>>,
    /// The lines between the BEGIN line and the END line.
    pub(super) block: Option<Range<usize>>,
}

/// A change that puts a translation into a file.
pub(super) struct Edit {
    pub replaced: Range<usize>,
    pub text: String,
    /// Where the translation is in the new text of the file.
    pub block: Range<usize>,
}

impl Edit {
    pub fn apply(&self, text: &str) -> String {
        [&text[..self.replaced.start], &self.text, &text[self.replaced.end..]].concat()
    }
}

impl<'t> Document<'t> {
    /// `None` if the text has neither `--algorithm` nor `--fair`. Spans will name `file`.
    pub fn find(text: &'t str, file: FileId) -> Option<Self> {
        let headers = || {
            text.match_indices("--").filter_map(|(at, _)| {
                // Matches do not overlap, so an odd run of dashes is found one short of its end.
                let at = at + usize::from(text[at..].starts_with("---") && !text[at..].starts_with("----"));
                let word = ["--algorithm", "--fair"].into_iter().find(|word| text[at..].starts_with(word))?;
                Some(at..at + word.len())
            })
        };
        headers().next()?;
        let (begin, block) = find_markers(text);
        let outside = || headers().filter(|header| block.as_ref().is_none_or(|block| !block.contains(&header.start)));
        let plausible = outside().find(|header| starts_algorithm(text, header.start));
        let is_plausible = plausible.is_some();
        Some(Self { text, file, header: plausible.or_else(|| outside().next())?, is_plausible, begin, block })
    }

    /// False if `--algorithm` seems to be only mentioned: nothing that can follow it does, and
    /// there are no markers.
    pub fn has_algorithm(&self) -> bool {
        self.is_plausible || self.block.is_some()
    }

    /// Translates the algorithm. The file's `PlusCal options` override `options`.
    pub fn translate(&self, options: &Options) -> Result<Translation, Vec<Diagnostic>> {
        // The line numbers in a translation must not depend on the length of the old one.
        let above = self.block.as_ref().filter(|block| block.end <= self.header.start);
        let hidden_lines = above.map_or(0, |block| {
            let block = &self.text[block.clone()];
            LineIndex::new(block).position(block, block.len() as u32).line - 1
        });
        translate(self.text, self.file, self.header.start, hidden_lines, options)
    }

    /// The file's text with this translation between its markers, which are added after the
    /// algorithm's comment if there are none. The new lines end as the file's do.
    pub fn rewrite(&self, translation: &Translation, checksums: Checksums) -> Result<String, Diagnostic> {
        Ok(self.edit(translation, checksums, None)?.apply(self.text))
    }

    /// The lines between the markers.
    pub fn old_translation(&self) -> &'t str {
        self.block.clone().map_or("", |block| &self.text[block])
    }

    /// The `--algorithm` or `--fair` that starts the algorithm.
    pub fn header_span(&self) -> Span {
        self.span(&self.header)
    }

    /// From the start of the BEGIN line to the end of the END line.
    pub fn translation_span(&self) -> Option<Span> {
        Some(self.span(&(self.begin.as_ref()?.start..line_at(self.text, self.block.as_ref()?.end).end)))
    }

    /// The BEGIN line or, if there is none, the start of the algorithm.
    pub fn marker_span(&self) -> Span {
        self.span(self.begin.as_ref().unwrap_or(&self.header))
    }

    pub(super) fn span(&self, range: &Range<usize>) -> Span {
        Span::new(self.file, range.start, range.end)
    }

    /// `None` if there is no `chksum(tla)`.
    pub(super) fn checksum_holds(&self) -> Option<bool> {
        let digits = self.recorded(|slots| slots.translation)?;
        let matches = |block: &str| u32::from_str_radix(digits, 16) == Ok(checksum_of_lines(block));
        Some(matches(self.old_translation()) || matches(&with_trailing_spaces(self.old_translation())))
    }

    pub(super) fn old_algorithm_checksum(&self) -> Option<u32> {
        u32::from_str_radix(self.recorded(|slots| slots.algorithm)?, 16).ok()
    }

    fn recorded(&self, slot: impl FnOnce(Slots) -> Option<Range<usize>>) -> Option<&'t str> {
        let line = &self.text[self.begin.clone()?];
        Some(&line[slot(Slots::of(line)?)?])
    }

    /// The new lines end in `newline`, or else as the line before them does.
    pub(super) fn edit(
        &self,
        translation: &Translation,
        checksums: Checksums,
        newline: Option<&str>,
    ) -> Result<Edit, Diagnostic> {
        let marker = |line: &str, add| {
            with_checksums(line, translation.algorithm_checksum, checksum_of_lines(&translation.text), add)
        };
        let (replaced, line, before, after) = match (&self.begin, &self.block) {
            (Some(line), Some(block)) => {
                let before = marker(&self.text[line.clone()], checksums == Checksums::Add);
                (line.start..block.end, line.end, before, "")
            }
            (Some(line), None) => {
                return Err(Diagnostic::new(self.span(line), "no line with `END TRANSLATION` follows this one"));
            }
            (None, _) => {
                let end = self.end_of_comment(translation)?;
                (end..end, end, format!("\n{}", marker("\\* BEGIN TRANSLATION", true)), "\\* END TRANSLATION ")
            }
        };
        let newline = newline.or(Some(line_end(self.text, line)).filter(|end| !end.is_empty())).unwrap_or("\n");
        let [before, block] = [&(before + "\n"), &translation.text].map(|lines| lines.replace('\n', newline));
        let start = replaced.start + before.len();
        Ok(Edit { replaced, block: start..start + block.len(), text: before + &block + after })
    }

    /// The end of the line on which the algorithm's comment closes.
    fn end_of_comment(&self, translation: &Translation) -> Result<usize, Diagnostic> {
        let bytes = self.text.as_bytes();
        let (mut at, mut depth) = (translation.outline.span.end as usize, 1);
        while depth > 0 {
            match bytes.get(at..at + 2) {
                Some(b"(*") => (at, depth) = (at + 2, depth + 1),
                Some(b"*)") => (at, depth) = (at + 2, depth - 1),
                Some(_) => at += 1,
                None => {
                    let error = Diagnostic::new(self.span(&self.header), "this algorithm is not in a closed comment");
                    return Err(error.hint("put `(*` before it and `*)` after it"));
                }
            }
        }
        let end = line_at(self.text, at).end;
        let rest = self.text[at..end].trim();
        if rest.is_empty() || rest.starts_with("\\*") {
            return Ok(end);
        }
        let error = Diagnostic::new(self.span(&(at..end)), "the translation goes after the algorithm's comment");
        Err(error.hint("move this text to a line of its own"))
    }
}

/// Whether `--algorithm`, a name and a word that can follow them stand here, outside a `\*` comment.
fn starts_algorithm(text: &str, at: usize) -> bool {
    const FOLLOWERS: [&str; 10] =
        ["{", "variable", "define", "macro", "procedure", "process", "fair", "begin", "(*", "\\*"];
    // A real header is near the start of its line. Looking no further keeps the search linear.
    let mut before = text.as_bytes()[..at].iter().rev().take(200).take_while(|byte| !matches!(byte, b'\n' | b'\r'));
    let mut later = b' ';
    let is_commented_out = before.any(|&byte| (byte, std::mem::replace(&mut later, byte)) == (b'\\', b'*'));
    let rest = &text[at + 2..];
    let Some(rest) = rest.strip_prefix("fair").map_or(rest, str::trim_start).strip_prefix("algorithm") else {
        return false;
    };
    let rest = rest.trim_start().trim_start_matches(is_word_char).trim_start();
    !is_commented_out && FOLLOWERS.iter().any(|word| rest.starts_with(word))
}
