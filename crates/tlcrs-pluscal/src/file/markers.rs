//! The lines `BEGIN TRANSLATION` and `END TRANSLATION`, and the checksums on the first.

use std::ops::Range;

/// The line around an offset, without its line end.
pub(super) fn line_at(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    start..text[offset..].find(['\n', '\r']).map_or(text.len(), |at| offset + at)
}

/// The line end that starts at `offset`. It is empty at the end of the text.
pub(super) fn line_end(text: &str, offset: usize) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text[offset..].starts_with(end)).unwrap_or("")
}

/// The BEGIN line, and the lines between it and the END line.
pub(super) fn find_markers(text: &str) -> (Option<Range<usize>>, Option<Range<usize>>) {
    let found = |at: usize| {
        let line = line_at(text, at);
        let start = line.end + line_end(text, line.end).len();
        let end = phrases(&text[start..], "END").next().map(|end| line_at(text, start + end).start);
        (Some(line), end.map(|end| start..end))
    };
    let is_first_word = |at: &usize| {
        let mut before = text[..*at].chars().rev().take_while(|c| !matches!(c, '\n' | '\r'));
        !before.any(char::is_alphanumeric)
    };
    // After other words the phrase may be part of a sentence, so definitions must follow it.
    let has_definitions =
        |(_, block): &(_, Option<Range<usize>>)| block.clone().is_some_and(|it| text[it].contains(" == "));
    let plain = phrases(text, "BEGIN").find(is_first_word).map(found);
    plain.or_else(|| phrases(text, "BEGIN").next().map(found).filter(has_definitions)).unwrap_or_default()
}

/// Where `word` is followed by `TRANSLATION`, with perhaps spaces between them.
fn phrases(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let is_phrase =
        move |at: &usize| text[at + word.len()..].trim_start_matches([' ', '\t']).starts_with("TRANSLATION");
    text.match_indices(word).map(|(at, _)| at).filter(is_phrase)
}

/// `chksum(tla)`: the CRC-32 of the lines, with nothing between them.
pub(super) fn checksum_of_lines(block: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    block.split('\n').flat_map(|line| line.split('\r')).for_each(|line| hasher.update(line.as_bytes()));
    hasher.finalize()
}

/// The lines, with the spaces that the translator leaves where it wraps a list of variables or an
/// `Assert`. Many editors strip those whenever the file is saved.
pub(super) fn with_trailing_spaces(block: &str) -> String {
    let mut lines = block.split(['\n', '\r']).filter(|line| !line.is_empty()).map(str::trim_end).peekable();
    let (mut restored, mut in_list) = (String::new(), false);
    while let Some(line) = lines.next() {
        let starts_list =
            line.starts_with("VARIABLES ") || line.starts_with("vars == <<") || line.contains("UNCHANGED << ");
        in_list = (in_list || starts_list) && line.ends_with(',');
        let wraps_assert = lines.peek().is_some_and(|next| next.trim_start().starts_with("\"Failure of assertion"));
        restored.extend([line, if in_list || wraps_assert { " \n" } else { "\n" }]);
    }
    restored
}

/// Where the digits of the checksums are in the BEGIN line. `\in STRING` turns one off.
#[derive(Default)]
pub(super) struct Slots {
    pub algorithm: Option<Range<usize>>,
    pub translation: Option<Range<usize>>,
}

impl Slots {
    /// Reads `BEGIN TRANSLATION (chksum(pcal) = "…" /\ chksum(tla) = "…")`, in any of its spellings.
    pub fn of(line: &str) -> Option<Self> {
        let mut reader = Reader { line, rest: line.split_once("TRANSLATION")?.1 };
        reader.take(&["("])?;
        let algorithm = reader.slot(&["(pcal)", "(pluscal)"])?;
        reader.take(&["/\\"])?;
        let translation = reader.slot(&["(tla)", "(tla+)"])?;
        reader.take(&[")"])?;
        Some(Self { algorithm, translation })
    }
}

struct Reader<'t> {
    line: &'t str,
    rest: &'t str,
}

impl Reader<'_> {
    fn take(&mut self, spellings: &[&str]) -> Option<()> {
        let rest = self.rest.trim_start();
        let is_next = |word: &&&str| rest.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word));
        self.rest = &rest[spellings.iter().find(is_next)?.len()..];
        Some(())
    }

    fn slot(&mut self, subjects: &[&str]) -> Option<Option<Range<usize>>> {
        self.take(&["chksum", "checksum"])?;
        self.take(subjects)?;
        if self.take(&["\\in"]).is_some() {
            return self.take(&["STRING"]).map(|()| None);
        }
        self.take(&["="])?;
        self.take(&["\""])?;
        let start = self.line.len() - self.rest.len();
        self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        let digits = start..self.line.len() - self.rest.len();
        self.take(&["\""]).map(|()| Some(digits))
    }
}

/// A BEGIN line with these checksums. With `add`, one that has no place for them is given one.
pub(super) fn with_checksums(line: &str, algorithm: u32, translation: u32, add: bool) -> String {
    const PLAIN: &str = "\\* BEGIN TRANSLATION";
    let mut line = line.to_owned();
    if let Some(slots) = Slots::of(&line) {
        for (slot, checksum) in [(slots.translation, translation), (slots.algorithm, algorithm)] {
            slot.into_iter().for_each(|digits| line.replace_range(digits, &format!("{checksum:x}")));
        }
    } else if add && let Some(at) = line.find(PLAIN) {
        let checksums = format!(" (chksum(pcal) = \"{algorithm:x}\" /\\ chksum(tla) = \"{translation:x}\")");
        line.insert_str(at + PLAIN.len(), &checksums);
    }
    line
}
