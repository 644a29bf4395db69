//! Applies an edit to the tokens of a definition that may have changed around it.

use tlcrs_syntax::FileId;

use crate::mutate::Edit;

/// With fewer tokens in common, an edit could land on a stranger: `y' = 1` has three of `z' = 1`.
const LEAST_EVIDENCE: usize = 4;

/// An edit as the tokens that it changes, between those that it keeps.
pub(super) struct Patch {
    before: Vec<String>,
    removed: Vec<String>,
    added: Vec<String>,
    after: Vec<String>,
}

impl Patch {
    pub fn new(edit: &Edit) -> Option<Self> {
        let (mut removed, mut added) = (tokens(&edit.find)?, tokens(&edit.replace)?);
        let head = common(removed.iter(), added.iter());
        let before = removed.drain(..head).collect();
        added.drain(..head);
        let tail = common(removed.iter().rev(), added.iter().rev());
        added.truncate(added.len() - tail);
        Some(Self { before, after: removed.split_off(removed.len() - tail), removed, added })
    }

    /// The definition after the edit, which is made at the one place that has the most of its surroundings.
    pub fn applied(&self, definition: &[String]) -> Option<Vec<String>> {
        let size = self.removed.len();
        let evidence = |at: usize| {
            let left = common(definition[..at].iter().rev(), self.before.iter().rev());
            left + size + common(definition[at + size..].iter(), self.after.iter())
        };
        let places = (0..=definition.len()).filter(|&at| definition[at..].starts_with(&self.removed));
        let mut places = Vec::from_iter(places.map(|at| (evidence(at), at)));
        places.sort_unstable();
        let (most, at) = places.pop()?;
        let is_clear = places.last().is_none_or(|&(second, _)| second < most);
        let least = LEAST_EVIDENCE.min(self.before.len() + size + self.after.len());
        (is_clear && most >= least).then(|| [&definition[..at], &self.added, &definition[at + size..]].concat())
    }
}

fn tokens(lines: &[String]) -> Option<Vec<String>> {
    let tokens = tlcrs_syntax::tokens(&lines.join("\n"), FileId::default()).ok()?;
    Some(tokens.into_iter().map(|token| token.text).collect())
}

fn common<'a>(left: impl Iterator<Item = &'a String>, right: impl Iterator<Item = &'a String>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).count()
}
