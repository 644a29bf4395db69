//! The lines of the result, and the comments at their ends.

use crate::doc::{Comment, advance};

/// The most spaces that are put before a comment to align it with its neighbours.
const MAX_PADDING: usize = 28;
/// The most lines without a comment between two whose comments are aligned.
const MAX_GAP: usize = 2;

#[derive(Default)]
pub(crate) struct Line<'t> {
    pub code: String,
    pub comment: Option<Comment<'t>>,
    /// Whether `code` is copied from the source, in which case it may be many lines.
    pub is_verbatim: bool,
}

impl Line<'_> {
    pub fn copy(&mut self, text: &str, column: usize) {
        (self.code, self.is_verbatim) = (" ".repeat(column) + text, true);
    }

    fn has_aside(&self) -> bool {
        self.comment.is_some_and(|comment| comment.is_aside)
    }

    fn indent(&self) -> usize {
        self.code.len() - self.code.trim_start().len()
    }

    fn width(&self) -> usize {
        advance(0, self.code.trim_end())
    }
}

/// How the first line of `text` ends.
pub(crate) fn line_end(text: &str) -> &'static str {
    let rest = text.find(['\n', '\r']).map_or("", |at| &text[at..]);
    ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
}

pub(crate) fn join(lines: &[Line], newline: &str) -> String {
    let mut output = String::new();
    for (index, (line, aside)) in lines.iter().zip(aside_columns(lines)).enumerate() {
        output += if index == 0 { "" } else { newline };
        let code = if line.is_verbatim { &line.code } else { line.code.trim_end() };
        output += code;
        if let Some(comment) = line.comment {
            let column = if comment.is_aside { aside } else { advance(0, &line.code) };
            output += &" ".repeat(column - advance(0, code));
            output += &moved(comment, column).join(newline);
        }
    }
    output
}

/// For each line, the column of a comment to its right. Those of nearby lines are aligned.
fn aside_columns(lines: &[Line]) -> Vec<usize> {
    let mut columns = vec![0; lines.len()];
    let mut first = 0;
    while first < lines.len() {
        let (mut narrowest, mut widest, mut last) = (lines[first].width(), lines[first].width(), first);
        while let Some(next) = next_aside(lines, last) {
            // A line without code goes on with the comment above it.
            let width = Some(lines[next].width()).filter(|&width| width > 0).unwrap_or(widest);
            if widest.max(width) - narrowest.min(width) > MAX_PADDING {
                break;
            }
            (narrowest, widest, last) = (narrowest.min(width), widest.max(width), next);
        }
        columns[first..=last].fill(widest + 1);
        first = last + 1;
    }
    columns
}

/// The next line whose comment goes in a column with that of the line `index`.
fn next_aside(lines: &[Line], index: usize) -> Option<usize> {
    let line = Some(&lines[index]).filter(|line| line.has_aside())?;
    let is_sibling = |other: &&Line| !other.has_aside() && other.width() > 0 && other.indent() == line.indent();
    let gap = lines[index + 1..].iter().take(MAX_GAP).take_while(is_sibling).count();
    let next = lines.get(index + 1 + gap).filter(|next| next.has_aside())?;
    let starts_body = next.width() > 0 && line.code.ends_with(['=', ':', '>', '≜']) && next.indent() > line.indent();
    (!starts_body && (gap == 0 || next.indent() == line.indent())).then_some(index + 1 + gap)
}

/// The lines of a comment that now starts in `column`. They keep their places relative to the
/// first, unless that would take one past the left margin.
fn moved(comment: Comment, column: usize) -> Vec<String> {
    let text = comment.text.replace("\r\n", "\n");
    let mut lines = text.split(['\n', '\r']).map(str::trim_ascii_end);
    let first = lines.next().unwrap_or_default();
    let indent = |line: &str| advance(0, &line[..line.len() - line.trim_ascii_start().len()]);
    let can_move = lines.clone().all(|line| line.is_empty() || indent(line) + column >= comment.column);
    let later = lines.map(|line| match can_move && column != comment.column && !line.is_empty() {
        true => " ".repeat(indent(line) + column - comment.column) + line.trim_ascii_start(),
        false => line.to_owned(),
    });
    std::iter::once(first.to_owned()).chain(later).collect()
}
