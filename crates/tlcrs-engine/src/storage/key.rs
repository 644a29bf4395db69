//! What the seen-set knows of one state.

use crate::system::{Expansion, Fingerprint};

/// All that identifies a state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub fingerprint: Fingerprint,
    /// Zero, unless keys are wide.
    pub extension: u64,
}

impl<F> Expansion<F> {
    /// The key of the successor with this index.
    #[inline]
    pub(crate) fn key(&self, index: usize) -> Key {
        Key {
            fingerprint: self.successors[index].fingerprint,
            extension: self.extensions.get(index).copied().unwrap_or(0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SeenEntry {
    pub key: Key,
    /// Zero, unless states are numbered.
    pub number: u32,
}

/// Which parts of an entry a search keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    pub wide: bool,
    pub numbered: bool,
}

impl Layout {
    /// The size of an entry in a table.
    pub fn bytes(self) -> usize {
        8 + 8 * usize::from(self.wide) + 4 * usize::from(self.numbered)
    }

    /// The size of an entry in the scratch file.
    #[inline]
    pub fn words(self) -> usize {
        1 + usize::from(self.wide) + usize::from(self.numbered)
    }

    #[inline]
    pub fn write(self, entry: SeenEntry, words: &mut Vec<u64>) {
        words.push(entry.key.fingerprint.0);
        if self.wide {
            words.push(entry.key.extension);
        }
        if self.numbered {
            words.push(entry.number.into());
        }
    }

    #[inline]
    pub fn read(self, words: &[u64]) -> SeenEntry {
        SeenEntry {
            key: Key { fingerprint: Fingerprint(words[0]), extension: if self.wide { words[1] } else { 0 } },
            number: if self.numbered { words[self.words() - 1] as u32 } else { 0 },
        }
    }
}

/// Which of `parts` equal ranges of all words a word is in.
#[inline]
pub(crate) fn scale(word: u64, parts: usize) -> usize {
    ((u128::from(word) * parts as u128) >> u64::BITS) as usize
}
