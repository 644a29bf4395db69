//! How each state was first reached, in about two bytes, and the traces that follow from that.

use ahash::AHashMap;

use crate::queue::Queue;
use crate::{Error, Expansion, Fingerprint, Position, Step, System, Trace, Worker};

/// The longest run of links that a look-up decodes.
const RUN: u64 = 256;

/// Links from consecutive states to their parents. A link is two numbers in LEB128: how far the
/// parent is past the previous link's, and the state's ordinal among that parent's successors. The
/// first link of each run gives its parent in full.
#[derive(Default)]
pub(crate) struct Links {
    bytes: Vec<u8>,
    /// Each run's first link, as an index and as an offset in `bytes`.
    runs: Vec<(u64, usize)>,
    len: u64,
    last_parent: u64,
}

impl Links {
    #[inline]
    pub fn push(&mut self, parent: u64, ordinal: u32) {
        if self.len.is_multiple_of(RUN) {
            self.runs.push((self.len, self.bytes.len()));
            self.last_parent = 0;
        }
        self.write(parent - self.last_parent);
        self.write(ordinal.into());
        self.last_parent = parent;
        self.len += 1;
    }

    #[inline]
    fn write(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    /// Moves `later` to the end. After that, links can be added in this way only.
    fn append(&mut self, later: &mut Self) {
        let shifted = |(index, offset)| (index + self.len, offset + self.bytes.len());
        self.runs.extend(later.runs.drain(..).map(shifted));
        self.bytes.append(&mut later.bytes);
        self.len += std::mem::take(&mut later.len);
    }

    fn get(&self, index: u64) -> (u64, u32) {
        let (first, offset) = self.runs[self.runs.partition_point(|run| run.0 <= index) - 1];
        let mut numbers = self.bytes[offset..]
            .split_inclusive(|byte| byte & 0x80 == 0)
            .map(|bytes| (bytes.iter().rev()).fold(0, |n, byte| n << 7 | u64::from(byte & 0x7f)));
        let mut next = || numbers.next().expect("the link was written");
        (first..=index).fold((0, 0), |(parent, _), _| (parent + next(), next() as u32))
    }
}

/// The past of a search.
pub(crate) struct Trail {
    /// How many initial states there are. They have no link.
    pub initial: u64,
    /// Expanded states that cannot be had by replay: the initial ones, or all of them if the system
    /// observes the search.
    pub kept: Queue,
    links: Links,
}

impl Trail {
    pub fn new(initial: u64) -> Self {
        Self {
            initial,
            kept: Queue::default(),
            links: Links::default(),
        }
    }

    pub fn append(&mut self, links: &mut Links) {
        self.links.append(links);
    }

    /// A state's parent and its ordinal there.
    fn link(&self, number: u64) -> Option<(u64, u32)> {
        Some(self.links.get(number.checked_sub(self.initial)?))
    }
}

/// Rebuilds states by repeating the steps that first reached them.
pub(crate) struct Replay<'a, S: System + 'a> {
    system: &'a S,
    trail: &'a Trail,
    queue: &'a Queue,
    worker: Option<S::Worker<'a>>,
    /// The states rebuilt so far, and their levels.
    known: AHashMap<u64, (Fingerprint, Vec<u64>, u32)>,
}

impl<'a, S: System> Replay<'a, S> {
    pub fn new(system: &'a S, trail: &'a Trail, queue: &'a Queue) -> Self {
        Self {
            system,
            trail,
            queue,
            worker: None,
            known: AHashMap::new(),
        }
    }

    /// The state with this number. The caller checks the fingerprint.
    pub fn state(&mut self, number: u64) -> Result<(Fingerprint, Vec<u64>), Error> {
        let mut missing = Vec::new();
        let mut next = Some(number);
        while let Some(number) = next.filter(|number| !self.known.contains_key(number)) {
            let link = self.trail.link(number);
            missing.push((number, link));
            next = link.map(|(parent, _)| parent);
        }
        for (number, link) in missing.into_iter().rev() {
            let level = link.map_or(1, |(parent, _)| self.known[&parent].2 + 1);
            let (fingerprint, state) = match link {
                Some((parent, ordinal)) if !self.system.observes_search() => {
                    self.successor(parent, ordinal)?
                }
                _ => {
                    let kept = self.trail.kept.get(number).or(self.queue.get(number));
                    let (fingerprint, state) = kept.expect("what cannot be replayed is kept");
                    (fingerprint, state.to_vec())
                }
            };
            self.known.insert(number, (fingerprint, state, level));
        }
        let (fingerprint, state, _) = &self.known[&number];
        Ok((*fingerprint, state.clone()))
    }

    fn successor(&mut self, parent: u64, ordinal: u32) -> Result<(Fingerprint, Vec<u64>), Error> {
        let worker = self.worker.get_or_insert_with(|| self.system.worker());
        let (_, state, level) = &self.known[&parent];
        let at = Position {
            level: *level,
            ..Position::default()
        };
        let mut out = Expansion::default();
        worker.set_replaying(true);
        worker.expand(state, &at, &mut out);
        let successor = out.successors.get(ordinal as usize);
        let successor = successor.filter(|successor| successor.in_model);
        let successor = successor.ok_or(Error::Unrepeatable)?;
        let mut state = Vec::new();
        worker.store(successor.handle, &mut state);
        worker.clear();
        Ok((successor.fingerprint, state))
    }

    /// A shortest trace to a state that is still in the queue.
    pub fn trace(&mut self, mut number: u64) -> Result<Trace, Error> {
        let (fingerprint, last) = self.state(number)?;
        if self.queue.get(number).map(|queued| queued.0) != Some(fingerprint) {
            return Err(Error::Unrepeatable);
        }
        let mut trace = Trace::starting_at(last);
        while let Some((parent, ordinal)) = self.trail.link(number) {
            trace.push(Step::nth(ordinal), self.known[&parent].1.clone());
            number = parent;
        }
        trace.states.reverse();
        trace.steps.reverse();
        Ok(trace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_of_any_size_read_back_across_runs() {
        let link = |index: u64| {
            (
                index / 3 * index * 9_000_001,
                (index * index % 70_000) as u32,
            )
        };
        let (mut all, mut part) = (Links::default(), Links::default());
        for indices in [0..1, 1..1, 1..700, 700..1000] {
            for (parent, ordinal) in indices.map(link) {
                part.push(parent, ordinal);
            }
            all.append(&mut part);
        }
        assert!((0..1000).all(|index| all.get(index) == link(index)));
    }
}
