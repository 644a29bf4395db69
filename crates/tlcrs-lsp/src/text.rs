//! A text with its lines, and positions as an editor counts them.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::Position;

/// The unit in which the client counts the characters of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// The text of a buffer or a file. Its lines end in LF, CRLF or CR.
pub struct Text {
    pub source: Arc<str>,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Text {
    pub fn new(source: Arc<str>, encoding: Encoding) -> Self {
        let bytes = source.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let starts = [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect();
        Self { source, starts, encoding }
    }

    /// A file that is not open. An editor that opens it will drop its byte order mark.
    pub fn of_file(source: Arc<str>, encoding: Encoding) -> Self {
        let mut text = Self::new(source, encoding);
        text.starts[0] = text.source.len() - text.source.trim_start_matches('\u{FEFF}').len();
        text
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.source.floor_char_boundary(offset).max(self.starts[0]);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.source[self.starts[line]..offset].chars();
        Position::new(line as u32, before.map(|character| self.encoding.width(character)).sum::<usize>() as u32)
    }

    pub fn range(&self, range: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    /// A position past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.source.len();
        };
        let (mut offset, mut column) = (start, 0);
        for character in self.source[line_at(&self.source, start)].chars() {
            column += self.encoding.width(character);
            if column > position.character as usize {
                break;
            }
            offset += character.len_utf8();
        }
        offset
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }
}

/// The line around an offset, without its end.
pub fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    start..text[offset..].find(['\n', '\r']).map_or(text.len(), |at| offset + at)
}

/// Each line with its offset. A CRLF has an empty line inside it.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(['\n', '\r']).scan(0, |at, line| Some((std::mem::replace(at, *at + line.len() + 1), line)))
}

/// What ends the lines of this text.
pub fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The column, from 0, at which a line goes on after `before`. Bullets line up by this count.
pub fn column(before: &str) -> usize {
    tlcrs_syntax::LineIndex::new(before).position(before, before.len() as u32).column as usize - 1
}

pub fn is_word_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whether a text is one identifier or keyword.
pub fn is_word(text: &str) -> bool {
    text.chars().all(is_word_char) && text.contains(|character: char| character.is_ascii_alphabetic())
}

/// Where `word` stands in a text, other than as a part of a longer one.
pub fn find_word<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let found = text.match_indices(word).map(|(at, _)| at..at + word.len());
    found.filter(|at| !text[..at.start].ends_with(is_word_char) && !text[at.end..].starts_with(is_word_char))
}

/// The word that follows an offset and its blanks. It may be empty.
pub fn word_after(text: &str, offset: usize) -> Range<usize> {
    let rest = text[offset..].trim_start_matches([' ', '\t']);
    text.len() - rest.len()..text.len() - rest.trim_start_matches(is_word_char).len()
}

/// The name in the first header `---- MODULE Name`.
pub fn module_name(text: &str) -> Option<Range<usize>> {
    let keyword = text.match_indices("MODULE").find(|(at, _)| text[..*at].trim_end().ends_with("----"));
    keyword.map(|(at, keyword)| word_after(text, at + keyword.len()))
}
