//! Replaces text in a module without disturbing its bulleted lists, whose meaning is in their
//! columns.

use std::ops::Range;

use tlcrs_syntax::LineIndex;

/// New text for a range of bytes.
#[derive(Clone, Debug)]
pub struct Piece {
    pub range: Range<usize>,
    pub words: Vec<Word>,
}

/// A token of new text, where its author put it.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub line: u32,
    pub column: u32,
    /// If it is a bullet of a list that goes on outside the piece, the column of that list.
    pub anchor: Option<u32>,
}

/// Applies pieces that are in order and do not overlap. `bullets` has the offsets of the text's
/// bullets, in order; each keeps its column.
pub fn splice(text: &str, pieces: &[Piece], bullets: &[usize]) -> String {
    let lines = LineIndex::new(text);
    let mut layout =
        Layout { text: String::with_capacity(text.len()), newline: if text.contains("\r\n") { "\r\n" } else { "\n" } };
    let mut done = 0;
    for (index, piece) in pieces.iter().enumerate() {
        layout.append(&text[done..piece.range.start]);
        layout.lay_out(&piece.words);
        done = piece.range.end;
        let rest = text[done..].split(['\n', '\r']).next().unwrap_or_default();
        let rest = done..done + rest.len();
        // The rest of the line must keep its column if it has a bullet, or a later piece that may have one.
        let later = pieces[index + 1..].iter().filter(|later| later.words.len() > 1);
        let next_bullet = bullets.get(bullets.partition_point(|&bullet| bullet < done));
        let mut fixed = later.map(|later| &later.range.start).chain(next_bullet);
        if fixed.any(|offset| rest.contains(offset)) {
            let blanks = text[rest.clone()].len() - text[rest].trim_start().len();
            done = (done + blanks).min(pieces.get(index + 1).map_or(usize::MAX, |next| next.range.start));
            layout.move_to(lines.position(text, done as u32).column);
        }
    }
    layout.append(&text[done..]);
    layout.text
}

struct Layout {
    text: String,
    newline: &'static str,
}

impl Layout {
    fn column(&self) -> u32 {
        let line = self.text.rsplit(['\n', '\r']).next().unwrap_or_default();
        LineIndex::new(line).position(line, line.len() as u32).column
    }

    /// Appends text, after a blank if two tokens would otherwise become one.
    fn append(&mut self, text: &str) {
        if let (Some(left), Some(right)) = (self.text.chars().next_back(), text.chars().next())
            && would_join(left, right)
            && !["WF_", "SF_"].iter().any(|prefix| self.text.ends_with(prefix))
        {
            self.text.push(' ');
        }
        self.text.push_str(text);
    }

    /// Goes to a column, on a new line unless there is room on this one.
    fn move_to(&mut self, column: u32) {
        let here = self.column();
        let after_blank = self.text.ends_with(char::is_whitespace);
        if column > here || (column == here && after_blank) {
            self.pad(column - here);
        } else {
            self.new_line(column);
        }
    }

    fn new_line(&mut self, column: u32) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
        self.text.push_str(self.newline);
        self.pad(column.saturating_sub(1));
    }

    fn pad(&mut self, blanks: u32) {
        self.text.extend(std::iter::repeat_n(' ', blanks as usize));
    }

    /// Writes words as their author laid them out. A line moves by as much as the nearest word
    /// above that is not to the right of its start.
    fn lay_out(&mut self, words: &[Word]) {
        // The author's column of such words, rising, and how far each has moved.
        let mut moved: Vec<(u32, i64)> = Vec::new();
        let mut previous: Option<(&Word, i64)> = None;
        for word in words {
            let column = match (word.anchor, previous) {
                (Some(column), _) => {
                    self.move_to(column);
                    column
                }
                (None, None) => {
                    self.append(&word.text);
                    self.text.truncate(self.text.len() - word.text.len());
                    self.column()
                }
                (None, Some((before, shift))) if before.line == word.line => {
                    let end = before.column + before.text.chars().count() as u32;
                    self.pad(word.column.saturating_sub(end));
                    shifted(word.column, shift)
                }
                (None, Some(_)) => {
                    let above = moved.iter().rfind(|(column, _)| *column <= word.column);
                    let column = shifted(word.column, above.unwrap_or(&moved[0]).1);
                    self.new_line(column);
                    column
                }
            };
            self.text.push_str(&word.text);
            let shift = i64::from(column) - i64::from(word.column);
            moved.truncate(moved.partition_point(|(column, _)| *column < word.column));
            moved.push((word.column, shift));
            previous = Some((word, shift));
        }
    }
}

fn shifted(column: u32, shift: i64) -> u32 {
    (i64::from(column) + shift).max(1) as u32
}

fn would_join(left: char, right: char) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_symbol = |c: char| c.is_ascii_punctuation() && !"_()[]{},\"'".contains(c);
    ((is_word(left) || left == '\\') && is_word(right)) || (is_symbol(left) && is_symbol(right))
}
