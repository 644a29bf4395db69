//! How each state was first reached, in about two bytes.

use std::borrow::Cow;
use std::sync::Arc;

use crate::encoding::{read_number, write_number};
use crate::outcome::Error;
use crate::storage::queue::Queue;
use crate::storage::scratch::{ScratchFile, ScratchLog};

/// The index has an entry for about this many bytes of links.
const SEGMENT: u64 = 2048;
/// A link gives its parent in full at least once in this many.
const RESTART_INTERVAL: u64 = 256;

/// Links from consecutive states to their parents. A link is two numbers in LEB128. The first is
/// twice the distance from the previous link's parent, or else twice the parent plus one. The second
/// is the state's ordinal among that parent's successors.
#[derive(Default)]
pub(crate) struct LinkBatch {
    bytes: Vec<u8>,
    /// Each link that gives its parent in full, as an index and as an offset in `bytes`.
    restarts: smallvec::SmallVec<[(u64, usize); 2]>,
    len: u64,
    last_parent: u64,
}

impl LinkBatch {
    /// Adds a link, whose parent is no earlier than the last one's.
    #[inline]
    pub fn push(&mut self, parent: u64, ordinal: u32) {
        if self.len.is_multiple_of(RESTART_INTERVAL) {
            self.restarts.push((self.len, self.bytes.len()));
            write_number(&mut self.bytes, 2 * parent + 1);
        } else {
            write_number(&mut self.bytes, 2 * (parent - self.last_parent));
        }
        write_number(&mut self.bytes, ordinal.into());
        self.last_parent = parent;
        self.len += 1;
    }
}

/// The parent and ordinal of each link in a segment.
fn decode(mut bytes: &[u8]) -> impl Iterator<Item = (u64, u32)> {
    let mut parent = 0;
    std::iter::from_fn(move || {
        let code = read_number(&mut bytes)?;
        parent = code / 2 + if code % 2 == 0 { parent } else { 0 };
        Some((parent, read_number(&mut bytes)? as u32))
    })
}

/// What is needed to rebuild the trace to any state.
pub(crate) struct ParentLinks {
    /// How many initial states there are. They have no link.
    pub initial: u64,
    /// The states that cannot be had by replay: the initial ones, or all of them if the system
    /// observes the search.
    pub kept: Queue,
    /// The links that have spilled, and those after them.
    log: ScratchLog,
    recent: Vec<u8>,
    /// Where each segment begins, as a link's index and as an offset.
    segments: Vec<(u64, u64)>,
    len: u64,
}

impl ParentLinks {
    pub(super) fn new(disk: &Arc<ScratchFile>) -> Self {
        Self {
            initial: 0,
            kept: Queue::new(disk),
            log: ScratchLog::new(disk),
            recent: Vec::new(),
            segments: Vec::new(),
            len: 0,
        }
    }

    fn end(&self) -> u64 {
        self.log.len() + self.recent.len() as u64
    }

    pub fn append(&mut self, links: LinkBatch) {
        for (index, offset) in links.restarts {
            let offset = self.end() + offset as u64;
            // No segment is partly on the disk.
            let follows = |&(_, last): &(u64, u64)| offset >= last + SEGMENT || last < self.log.len();
            if self.segments.last().is_none_or(follows) {
                self.segments.push((self.len + index, offset));
            }
        }
        self.recent.extend_from_slice(&links.bytes);
        self.len += links.len;
    }

    /// The memory that [`ParentLinks::spill`] frees. The links need theirs twice when they move to grow.
    pub(super) fn bytes(&self) -> usize {
        2 * self.recent.len() + self.kept.bytes()
    }

    pub(super) fn index_bytes(&self) -> usize {
        2 * size_of_val(&self.segments[..]) + self.kept.index_bytes()
    }

    pub(super) fn spill(&mut self) -> Result<(), Error> {
        self.log.append(&std::mem::take(&mut self.recent))?;
        self.kept.spill()
    }

    fn segment(&self, index: usize) -> Result<Cow<'_, [u8]>, Error> {
        let start = self.segments[index].1;
        let end = self.segments.get(index + 1).map_or(self.end(), |next| next.1);
        let len = (end - start) as usize;
        if let Some(start) = start.checked_sub(self.log.len()) {
            return Ok(self.recent[start as usize..][..len].into());
        }
        let mut bytes = vec![0; len];
        self.log.read(start, &mut bytes)?;
        Ok(bytes.into())
    }

    /// The parent and the ordinal of the link with this index.
    pub fn link(&self, index: u64) -> Result<Option<(u64, u32)>, Error> {
        let segment = self.segments.partition_point(|segment| segment.0 <= index) - 1;
        let skipped = index - self.segments[segment].0;
        Ok(decode(&self.segment(segment)?).nth(skipped as usize))
    }

    /// Hands on every link, in order.
    pub fn links(&self, mut take: impl FnMut(u64, u32) -> Result<(), Error>) -> Result<(), Error> {
        (0..self.segments.len())
            .try_for_each(|index| decode(&self.segment(index)?).try_for_each(|(parent, ordinal)| take(parent, ordinal)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_of_any_size_read_back_from_memory_and_disk() {
        let link = |index: u64| (index / 3 * index * 9_000_001, (index * index % 70_000) as u32);
        let mut parents = ParentLinks::new(&ScratchFile::new(std::env::temp_dir()));
        for indices in [0..1, 1..1, 1..700, 700..705, 705..710, 710..2000] {
            let mut links = LinkBatch::default();
            indices.clone().map(link).for_each(|(parent, ordinal)| links.push(parent, ordinal));
            parents.append(links);
            if indices.end == 705 {
                parents.spill().unwrap();
            }
        }
        assert!((0..2000).all(|index| parents.link(index) == Ok(Some(link(index)))));
    }
}
