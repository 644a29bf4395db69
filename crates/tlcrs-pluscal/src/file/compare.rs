//! Whether two translations say the same: they have the same tokens, apart from the order of
//! variables in lists, and their bullets group those tokens alike.

use std::ops::Range;

use similar::{Algorithm, DiffTag};
use tlcrs_syntax::{FileId, Token};

use super::bullets;
use super::markers::line_at;

/// The first place at which the file's translation departs from the algorithm's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The bytes of the file's translation there. They are none if it ends too soon.
    pub found: Range<usize>,
    /// The line that the algorithm gives there, without its indentation. It is empty at the end.
    pub expected: String,
    /// Whether the tokens are the same, and the alignment of bullets is not.
    pub is_in_bullets: bool,
}

/// Each token of the new translation with its place in the old, in the order of the new.
pub(super) struct Matching(Vec<(Range<usize>, Range<usize>)>);

impl Matching {
    /// Pairs the tokens of texts that differ. One that the old text lacks is paired with whatever
    /// that has in its place.
    pub fn by_diff(old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|text| tokens(text).unwrap_or_default());
        let [old_words, new_words] = [&old, &new].map(|tokens| Vec::from_iter(tokens.iter().map(|token| &token.text)));
        let (mut pairs, mut passed) = (Vec::new(), 0);
        for op in similar::capture_diff_slices(Algorithm::Myers, &new_words, &old_words) {
            let (tag, in_new, in_old) = op.as_tag_tuple();
            let stand_ins = if tag == DiffTag::Delete { &[][..] } else { &old[in_old] };
            let whole = stand_ins.first().zip(stand_ins.last()).map(|(first, last)| first.span.to(last.span).range());
            let whole = whole.unwrap_or(passed..passed);
            for (index, token) in new[in_new].iter().enumerate() {
                let place = if tag == DiffTag::Equal { stand_ins[index].span.range() } else { whole.clone() };
                pairs.push((token.span.range(), place));
            }
            passed = whole.end;
        }
        Self(pairs)
    }

    /// The part of the old text that has the tokens of a part of the new.
    pub fn in_old(&self, new: &Range<usize>) -> Range<usize> {
        let first = self.0.partition_point(|(token, _)| token.end <= new.start);
        let end = self.0.partition_point(|(token, _)| token.start < new.end);
        let tokens = self.0.get(first..end).unwrap_or_default();
        tokens.first().zip(tokens.last()).map_or(0..0, |((_, first), (_, last))| first.start..last.end)
    }
}

/// The tokens of a text, or none if a comment or a string in it is not closed.
pub(super) fn tokens(text: &str) -> Option<Vec<Token>> {
    tlcrs_syntax::tokens(text, FileId::default()).ok()
}

pub(super) fn compare(old: &str, new: &str) -> Result<Matching, Difference> {
    let [old_tokens, new_tokens] = [old, new].map(|text| in_order(tokens(text).unwrap_or_default()));
    let differ = |index: usize, is_in_bullets| Difference {
        found: old_tokens.get(index).map_or(old.len()..old.len(), |token| token.span.range()),
        expected: new_tokens
            .get(index)
            .map_or("", |token| new[line_at(new, token.span.range().start)].trim())
            .to_owned(),
        is_in_bullets,
    };
    let same = old_tokens.iter().zip(&new_tokens).take_while(|(old, new)| old.text == new.text).count();
    if same < old_tokens.len().max(new_tokens.len()) || same == 0 {
        return Err(differ(same, false));
    }
    let mut pairs: Vec<_> =
        new_tokens.iter().zip(&old_tokens).map(|(new, old)| (new.span.range(), old.span.range())).collect();
    pairs.sort_by_key(|(new, _)| new.start);
    let matching = Matching(pairs);
    match (bullets::items(old), bullets::items(new)) {
        (Some(old_items), Some(new_items)) => {
            // An item is told by the numbers of its first and its last token.
            let numbered = |items: Vec<Range<usize>>, tokens: &[Token]| {
                let mut starts: Vec<_> = tokens.iter().map(|token| token.span.range().start).collect();
                starts.sort_unstable();
                let number = |offset| starts.partition_point(|&start| start < offset);
                items.iter().map(|item| (number(item.start), number(item.end))).collect::<Vec<_>>()
            };
            let (old_items, new_items) = (numbered(old_items, &old_tokens), numbered(new_items, &new_tokens));
            let same = old_items.iter().zip(&new_items).take_while(|(old, new)| old == new).count();
            match old_items.get(same).into_iter().chain(new_items.get(same)).min() {
                Some(&(first, _)) => Err(differ(first, true)),
                None => Ok(matching),
            }
        }
        (None, None) => Ok(matching),
        _ => Err(differ(0, true)),
    }
}

/// Sorts the names after `VARIABLES`, in `vars == << … >>` and in `UNCHANGED << … >>`.
fn in_order(mut tokens: Vec<Token>) -> Vec<Token> {
    for start in 0..tokens.len() {
        let before = |back: usize| start.checked_sub(back).map_or("", |index| tokens[index].text.as_str());
        let is_tuple = matches!((before(3), before(2), before(1)), (_, "UNCHANGED", "<<") | ("vars", "==", "<<"));
        if !is_tuple && !matches!(before(1), "VARIABLES" | "VARIABLE") {
            continue;
        }
        let mut last = start;
        while tokens.get(last + 1).is_some_and(|next| next.text == ",") && last + 2 < tokens.len() {
            last += 2;
        }
        if is_tuple && tokens.get(last + 1).is_none_or(|next| next.text != ">>") {
            continue;
        }
        let mut names: Vec<_> = tokens[start..=last].iter().step_by(2).cloned().collect();
        names.sort_by(|a, b| a.text.cmp(&b.text));
        tokens[start..=last].iter_mut().step_by(2).zip(names).for_each(|(slot, name)| *slot = name);
    }
    tokens
}
