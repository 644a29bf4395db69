//! One side of an edit as tokens, and which of its bullets belong to the spec's lists.

use similar::{Algorithm, DiffOp};
use tlcrs_syntax::{FileId, LineIndex, Token};

use super::format::EditError;
use super::splice::Word;

/// The most tokens on one side of an edit.
const MOST_TOKENS: usize = 10_000;

/// The `-` lines or the `+` lines of an edit, as tokens.
pub(super) struct Side {
    text: String,
    /// Each token's canonical spelling.
    pub names: Vec<String>,
    pub words: Vec<Word>,
}

impl Side {
    pub fn new(lines: &[String], mark: char) -> Result<Self, EditError> {
        let malformed = |problem: String| EditError::Malformed(format!("in the `{mark}` lines, {problem}"));
        // A blank stands for the mark, so that tabs stop where the author saw them stop.
        let text: String = lines.iter().map(|line| format!(" {line}\n")).collect();
        let tokens = tlcrs_syntax::tokens(&text, FileId::default()).map_err(|error| malformed(error.message))?;
        if tokens.len() > MOST_TOKENS {
            return Err(malformed(format!("there are more than the limit of {MOST_TOKENS} tokens")));
        }
        let index = LineIndex::new(&text);
        let word = |token: &Token| {
            let position = index.position(&text, token.span.start);
            let text = text[token.span.range()].to_owned();
            Word { text, line: position.line, column: position.column, anchor: None }
        };
        let words = tokens.iter().map(word).collect();
        let names = tokens.into_iter().map(|token| token.text).collect();
        Ok(Self { text, names, words })
    }

    pub fn starts_with_bullet(&self) -> bool {
        (self.names.first()).is_some_and(|name| name == "/\\" || name == "\\/")
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.words[at - 1].line != self.words[at].line
    }

    /// Marks the new bullets that belong to a list of the spec, so that they are written in its `column`.
    ///
    /// `shared` has the indices of that list's bullets in `find`. A new bullet belongs to the list if the
    /// author wrote it in the column of one of those or, failing that, if a diff pairs it with one.
    pub fn anchor(&mut self, find: &Side, shared: &[usize], column: u32) {
        let symbol = &find.names[shared[0]];
        let in_columns = |columns: Vec<u32>| -> Vec<usize> {
            let fits = |&at: &usize| self.names[at] == *symbol && columns.contains(&self.words[at].column);
            (0..self.words.len()).filter(fits).collect()
        };
        let mut bullets = in_columns(shared.iter().map(|&at| find.words[at].column).collect());
        if bullets.is_empty() {
            let is_shifted = |&(old, new): &(usize, usize)| {
                shared.contains(&old) && !find.starts_line(old) && !self.starts_line(new)
            };
            let paired = common(&find.names, &self.names).filter(is_shifted);
            bullets = in_columns(paired.map(|(_, new)| self.words[new].column).collect());
        }
        for at in bullets {
            self.words[at].anchor = Some(column);
        }
    }

    /// Puts a whole new list in parentheses, or its last item would take in the text after it.
    pub fn enclose(&mut self) {
        if tlcrs_syntax::parse_expression(&self.text, FileId::default()).is_err() {
            return;
        }
        self.words.iter_mut().for_each(|word| word.column += 1);
        let first = &mut self.words[0];
        first.text.insert(0, '(');
        first.column -= 1;
        self.words.last_mut().expect("there is a bullet").text.push(')');
    }
}

/// The pairs of indices that a diff finds equal.
pub(super) fn common(old: &[String], new: &[String]) -> impl Iterator<Item = (usize, usize)> + use<> {
    let equal = |op| match op {
        DiffOp::Equal { old_index, new_index, len } => Some((old_index..old_index + len).zip(new_index..)),
        _ => None,
    };
    let ops = similar::capture_diff_slices(Algorithm::Myers, old, new);
    ops.into_iter().filter_map(equal).flatten()
}
