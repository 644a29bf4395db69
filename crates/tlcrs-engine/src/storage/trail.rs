//! How each state was first reached, in about two bytes.

use std::borrow::Cow;
use std::sync::Arc;

use super::disk::{Disk, Tape};
use super::queue::Queue;
use crate::{Error, varint};

/// The index has an entry for about this many bytes of links.
const STRETCH: u64 = 2048;
/// A link gives its parent in full at least once in this many.
const RUN: u64 = 256;

/// Links from consecutive states to their parents. A link is two numbers in LEB128. The first is
/// twice the distance from the previous link's parent, or else twice the parent plus one. The second
/// is the state's ordinal among that parent's successors.
#[derive(Default)]
pub(crate) struct Links {
    bytes: Vec<u8>,
    /// Each link that gives its parent in full, as an index and as an offset in `bytes`.
    runs: Vec<(u64, usize)>,
    len: u64,
    last_parent: u64,
}

impl Links {
    /// Adds a link, whose parent is no earlier than the last one's.
    #[inline]
    pub fn push(&mut self, parent: u64, ordinal: u32) {
        if self.len.is_multiple_of(RUN) {
            self.runs.push((self.len, self.bytes.len()));
            varint::write(&mut self.bytes, 2 * parent + 1);
        } else {
            varint::write(&mut self.bytes, 2 * (parent - self.last_parent));
        }
        varint::write(&mut self.bytes, ordinal.into());
        self.last_parent = parent;
        self.len += 1;
    }
}

/// The parent and ordinal of each link in a stretch.
fn decode(mut bytes: &[u8]) -> impl Iterator<Item = (u64, u32)> {
    let mut parent = 0;
    std::iter::from_fn(move || {
        let code = varint::read(&mut bytes)?;
        parent = code / 2 + if code % 2 == 0 { parent } else { 0 };
        Some((parent, varint::read(&mut bytes)? as u32))
    })
}

/// The past of a search.
pub(crate) struct Trail {
    /// How many initial states there are. They have no link.
    pub initial: u64,
    /// The states that cannot be had by replay: the initial ones, or all of them if the system
    /// observes the search.
    pub kept: Queue,
    /// The earlier links, and the later.
    tape: Tape,
    recent: Vec<u8>,
    /// Where each stretch begins, as a link's index and as an offset.
    stretches: Vec<(u64, u64)>,
    len: u64,
}

impl Trail {
    pub(super) fn new(disk: &Arc<Disk>) -> Self {
        Self {
            initial: 0,
            kept: Queue::new(disk),
            tape: Tape::new(disk),
            recent: Vec::new(),
            stretches: Vec::new(),
            len: 0,
        }
    }

    fn end(&self) -> u64 {
        self.tape.len() + self.recent.len() as u64
    }

    pub fn append(&mut self, links: Links) {
        for (index, offset) in links.runs {
            let offset = self.end() + offset as u64;
            // No stretch is partly on the disk.
            let follows = |&(_, last): &(u64, u64)| offset >= last + STRETCH || last < self.tape.len();
            if self.stretches.last().is_none_or(follows) {
                self.stretches.push((self.len + index, offset));
            }
        }
        self.recent.extend_from_slice(&links.bytes);
        self.len += links.len;
    }

    /// The memory that [`Trail::spill`] frees. The links need theirs twice when they move to grow.
    pub(super) fn bytes(&self) -> usize {
        2 * self.recent.len() + self.kept.bytes()
    }

    pub(super) fn index_bytes(&self) -> usize {
        2 * size_of_val(&self.stretches[..]) + self.kept.index_bytes()
    }

    pub(super) fn spill(&mut self) -> Result<(), Error> {
        self.tape.append(&std::mem::take(&mut self.recent))?;
        self.kept.spill()
    }

    fn stretch(&self, index: usize) -> Result<Cow<'_, [u8]>, Error> {
        let start = self.stretches[index].1;
        let end = self.stretches.get(index + 1).map_or(self.end(), |next| next.1);
        let len = (end - start) as usize;
        if let Some(start) = start.checked_sub(self.tape.len()) {
            return Ok(self.recent[start as usize..][..len].into());
        }
        let mut bytes = vec![0; len];
        self.tape.read(start, &mut bytes)?;
        Ok(bytes.into())
    }

    /// A state's parent and its ordinal there, unless it is initial.
    pub fn link(&self, number: u64) -> Result<Option<(u64, u32)>, Error> {
        let Some(index) = number.checked_sub(self.initial) else {
            return Ok(None);
        };
        let stretch = self.stretches.partition_point(|stretch| stretch.0 <= index) - 1;
        let skipped = index - self.stretches[stretch].0;
        Ok(decode(&self.stretch(stretch)?).nth(skipped as usize))
    }

    /// Hands on every link, in order.
    pub fn links(&self, mut take: impl FnMut(u64, u32) -> Result<(), Error>) -> Result<(), Error> {
        (0..self.stretches.len())
            .try_for_each(|index| decode(&self.stretch(index)?).try_for_each(|(parent, ordinal)| take(parent, ordinal)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_of_any_size_read_back_from_memory_and_disk() {
        let link = |index: u64| (index / 3 * index * 9_000_001, (index * index % 70_000) as u32);
        let mut trail = Trail::new(&Disk::new(std::env::temp_dir()));
        for indices in [0..1, 1..1, 1..700, 700..705, 705..710, 710..2000] {
            let mut links = Links::default();
            indices.clone().map(link).for_each(|(parent, ordinal)| links.push(parent, ordinal));
            trail.append(links);
            if indices.end == 705 {
                trail.spill().unwrap();
            }
        }
        assert!((0..2000).all(|index| trail.link(index) == Ok(Some(link(index)))));
    }
}
