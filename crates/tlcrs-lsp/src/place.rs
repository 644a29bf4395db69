//! Stretches of files, and changes to them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A range of bytes in a file as it is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub path: PathBuf,
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn new(path: &Path, range: Range<usize>) -> Self {
        Self { path: path.to_owned(), start: range.start, end: range.end }
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// Text that replaces a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }
}

/// The text after edits that are in order and do not overlap.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for edit in edits {
        result.extend([&text[done..edit.range.start], &edit.text]);
        done = edit.range.end;
    }
    result + &text[done..]
}

/// The edits of whole lines that make `new` of `old`, so that an editor keeps its cursor and marks.
pub fn difference(old: &str, new: &str) -> Vec<Edit> {
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(old, new);
    let (mut edits, mut at) = (Vec::new(), 0);
    for op in diff.ops() {
        let length: usize = diff.old_slices()[op.old_range()].iter().map(|line| line.len()).sum();
        if op.tag() != similar::DiffTag::Equal {
            edits.push(Edit::new(at..at + length, diff.new_slices()[op.new_range()].concat()));
        }
        at += length;
    }
    edits
}

/// Whether an offset is in a range or at its end, as a cursor is after the word that it has typed.
pub fn touches(range: &Range<usize>, offset: usize) -> bool {
    range.start <= offset && offset <= range.end
}
