//! Which host has which states. A search on one machine has one host, with all of them.
//!
//! States have the numbers that they would have on one machine. A state's key is in the seen-set of
//! the host that *owns* its fingerprint. The state itself and its link stay with the host that found
//! it, which *holds* it. Every host has the keys of all initial states, and those states too.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::storage::queue::{Block, Queue};
use crate::system::Fingerprint;

/// The initial states go to the hosts in turn, this many at a time.
const INITIAL_STRIPE: u64 = 64;

/// A host's index, and the number of hosts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rank {
    pub host: usize,
    pub hosts: usize,
}

impl Rank {
    /// The host whose seen-set has this fingerprint. Its low half decides, since the high one picks
    /// the shard and the bucket.
    #[inline]
    pub fn owner(self, fingerprint: Fingerprint) -> usize {
        ((u64::from(fingerprint.0 as u32) * self.hosts as u64) >> u32::BITS) as usize
    }

    #[inline]
    pub fn owns(self, fingerprint: Fingerprint) -> bool {
        self.owner(fingerprint) == self.host
    }

    pub fn leads(self) -> bool {
        self.host == 0
    }
}

/// Consecutive states that one host holds.
#[derive(Clone, Debug)]
pub(crate) struct HeldRange {
    pub numbers: Range<u64>,
    pub holder: usize,
}

pub(crate) fn length(numbers: &Range<u64>) -> u64 {
    numbers.end - numbers.start
}

pub(crate) struct Partition {
    pub rank: Rank,
    /// Who holds each state that waits. It is the same on every host.
    waiting: VecDeque<HeldRange>,
    /// The states that this host has found, with the index in `ParentLinks` of the first of each range.
    found: Vec<(Range<u64>, u64)>,
    /// How many keys its seen-set has. Only a cluster's checkpoint needs it.
    pub keys: u64,
    /// What the hosts' files of one checkpoint have in common. A search without a network has none.
    pub stamp: Option<u64>,
}

impl Partition {
    pub fn new(rank: Rank, stamp: Option<u64>) -> Self {
        Self { rank, waiting: VecDeque::new(), found: Vec::new(), keys: 0, stamp }
    }

    /// Notes who holds the next states to wait.
    pub fn add_waiting(&mut self, holder: usize, numbers: Range<u64>) {
        match self.waiting.back_mut() {
            _ if numbers.is_empty() => {}
            Some(last) if last.holder == holder => last.numbers.end = numbers.end,
            _ => self.waiting.push_back(HeldRange { numbers, holder }),
        }
    }

    /// Notes that the next parent links are those of these states.
    pub fn add_found(&mut self, numbers: Range<u64>) {
        let links = self.links();
        match self.found.last_mut() {
            _ if numbers.is_empty() => {}
            Some((last, _)) if last.end == numbers.start => last.end = numbers.end,
            _ => self.found.push((numbers, links)),
        }
    }

    /// How many parent links this host has.
    pub fn links(&self) -> u64 {
        self.found.last().map_or(0, |(numbers, first)| first + length(numbers))
    }

    pub fn found(&self) -> impl ExactSizeIterator<Item = &Range<u64>> {
        self.found.iter().map(|(numbers, _)| numbers)
    }

    /// The index of a state's link in `ParentLinks`, if this host has it.
    pub fn link_index(&self, number: u64) -> Option<u64> {
        let (numbers, first) = self.found.get(self.found.partition_point(|found| found.0.end <= number))?;
        Some(first + number.checked_sub(numbers.start)?)
    }

    /// The holders of those of these states that wait.
    pub fn held_ranges(&self, numbers: Range<u64>) -> impl Iterator<Item = HeldRange> {
        let earlier = self.waiting.partition_point(|range| range.numbers.end <= numbers.start);
        let clipped = self.waiting.range(earlier..).map(move |range| HeldRange {
            numbers: range.numbers.start.max(numbers.start)..range.numbers.end.min(numbers.end),
            holder: range.holder,
        });
        clipped.take_while(|range| !range.numbers.is_empty())
    }

    /// Those of these states that wait here.
    pub fn held(&self, numbers: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        self.held_ranges(numbers).filter(|range| range.holder == self.rank.host).map(|range| range.numbers)
    }

    /// Forgets the states before `number`.
    pub fn release(&mut self, number: u64) {
        let done = self.waiting.partition_point(|range| range.numbers.end <= number);
        self.waiting.drain(..done);
    }

    /// Divides some initial states among the hosts, and queues this host's.
    pub(super) fn distribute(&mut self, first: u64, states: &Arc<Block>, queue: &mut Queue) {
        let (mut next, end) = (first, first + states.len() as u64);
        while next < end {
            let stripe = next..end.min((next / INITIAL_STRIPE + 1) * INITIAL_STRIPE);
            next = stripe.end;
            self.add_waiting((stripe.start / INITIAL_STRIPE) as usize % self.rank.hosts, stripe);
        }
        for numbers in self.held(first..end) {
            let part = || states.part(numbers.start - first..numbers.end - first).into();
            queue.push(numbers.start, if numbers == (first..end) { states.clone() } else { part() });
        }
    }

    pub(super) fn index_bytes(&self) -> usize {
        self.waiting.capacity() * size_of::<HeldRange>() + 2 * size_of_val(&self.found[..])
    }
}
