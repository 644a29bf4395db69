//! The parts of a file that must stay as they are.

use std::ops::Range;

use tlcrs_pluscal::Document;
use tlcrs_syntax::{FileId, LineIndex, Position};

const OFF: &str = "\\* fmt: off";
const ON: &str = "\\* fmt: on";

/// Ranges of a text, in order and apart. A comment or a unit that touches one is copied.
pub(crate) struct Kept(Vec<Range<usize>>);

impl Kept {
    /// Those of `text`, and all of it before the offset `until`.
    pub fn find(text: &str, until: usize) -> Self {
        let mut ranges = switched_off(text);
        ranges.push(0..until);
        if let Some(document) = Document::find(text, FileId::default()).filter(Document::has_algorithm) {
            ranges.push(document.header_span().range());
            ranges.extend(document.translation_span().map(|span| span.range()));
        }
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        Self(ranges)
    }

    /// The end of the last range that `part` touches.
    pub fn end_of(&self, part: &Range<usize>) -> Option<usize> {
        let before = self.0.partition_point(|range| range.start < part.end);
        self.0[..before].last().map(|range| range.end).filter(|&end| end > part.start)
    }
}

/// The offset and position of an algorithm that must not move. The translation of an `assert` has
/// its line and column in the message, so a move would change it.
pub(crate) fn pinned_algorithm(text: &str) -> Option<(usize, Position)> {
    let document = Document::find(text, FileId::default()).filter(Document::has_algorithm)?;
    let start = document.header_span().start;
    let is_pinned =
        text[start as usize..].split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "assert");
    is_pinned.then(|| (start as usize, LineIndex::new(text).position(text, start)))
}

/// From each line `\* fmt: off` to the next `\* fmt: on`, or to the end.
fn switched_off(text: &str) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut offset) = (Vec::new(), None, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        match line.trim() {
            OFF => start = start.or(Some(offset)),
            ON => ranges.extend(start.take().map(|start| start..offset + line.trim_end().len())),
            _ => {}
        }
        offset += line.len();
    }
    ranges.extend(start.map(|start| start..text.len()));
    ranges
}
