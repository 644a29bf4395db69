//! The parts of a file that must stay as they are.

use std::ops::Range;

use tlcrs_pluscal::Document;
use tlcrs_syntax::FileId;

const OFF: &str = "\\* fmt: off";
const ON: &str = "\\* fmt: on";

/// Ranges of a text, in order and apart. A comment or a unit that touches one is copied.
pub(crate) struct Kept(Vec<Range<usize>>);

impl Kept {
    pub fn find(text: &str) -> Self {
        let mut ranges = switched_off(text);
        if let Some(document) = Document::find(text, FileId::default()).filter(Document::has_algorithm) {
            let headers = ["--algorithm", "--fair"].into_iter().flat_map(|word| text.match_indices(word));
            ranges.extend(headers.map(|(at, word)| at..at + word.len()));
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
