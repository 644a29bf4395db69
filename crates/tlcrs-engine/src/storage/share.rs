//! One host's part of a search on several.
//!
//! States have the numbers that they would have on one machine. A state's key is in the seen-set of
//! the host that *owns* its fingerprint. The state itself and its link stay with the host that found
//! it, which *holds* it. Every host has the keys of all initial states, and those states too.

use std::collections::VecDeque;
use std::ops::Range;

use super::queue::{Block, Queue};
use crate::Fingerprint;

/// The initial states are dealt to the hosts this many at a time.
const HAND: u64 = 64;

/// A host among several.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seat {
    pub host: usize,
    pub hosts: usize,
}

impl Seat {
    /// The low half decides, since the high one picks the shard and the bucket.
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
pub(crate) struct Lot {
    pub numbers: Range<u64>,
    pub holder: usize,
}

pub(crate) fn length(numbers: &Range<u64>) -> u64 {
    numbers.end - numbers.start
}

pub(crate) struct Share {
    pub seat: Seat,
    /// Who holds each state that waits. It is the same on every host.
    waiting: VecDeque<Lot>,
    /// The states that this host has found, with the index in its trail of the first of each range.
    found: Vec<(Range<u64>, u64)>,
    /// How many keys its seen-set has.
    pub keys: u64,
    /// The states that other hosts have lent it for the present round.
    pub guests: Queue,
    /// What the files of one checkpoint have in common.
    pub stamp: u64,
}

impl Share {
    pub(super) fn new(seat: Seat, guests: Queue) -> Self {
        Self { seat, waiting: VecDeque::new(), found: Vec::new(), keys: 0, guests, stamp: 0 }
    }

    /// Notes who holds the next states to wait.
    pub fn wait(&mut self, holder: usize, numbers: Range<u64>) {
        match self.waiting.back_mut() {
            _ if numbers.is_empty() => {}
            Some(last) if last.holder == holder => last.numbers.end = numbers.end,
            _ => self.waiting.push_back(Lot { numbers, holder }),
        }
    }

    /// Notes that the next links of the trail are those of these states.
    pub fn link(&mut self, numbers: Range<u64>) {
        let links = self.links();
        match self.found.last_mut() {
            _ if numbers.is_empty() => {}
            Some((last, _)) if last.end == numbers.start => last.end = numbers.end,
            _ => self.found.push((numbers, links)),
        }
    }

    /// How many links the trail has.
    pub fn links(&self) -> u64 {
        self.found.last().map_or(0, |(numbers, first)| first + length(numbers))
    }

    pub fn found(&self) -> impl ExactSizeIterator<Item = &Range<u64>> {
        self.found.iter().map(|(numbers, _)| numbers)
    }

    /// The index of a state's link in the trail, if this host has it.
    pub fn link_index(&self, number: u64) -> Option<u64> {
        let (numbers, first) = self.found.get(self.found.partition_point(|found| found.0.end <= number))?;
        Some(first + number.checked_sub(numbers.start)?)
    }

    /// The holders of those of these states that wait.
    pub fn lots(&self, numbers: Range<u64>) -> impl Iterator<Item = Lot> {
        let earlier = self.waiting.partition_point(|lot| lot.numbers.end <= numbers.start);
        let clipped = self.waiting.range(earlier..).map(move |lot| Lot {
            numbers: lot.numbers.start.max(numbers.start)..lot.numbers.end.min(numbers.end),
            holder: lot.holder,
        });
        clipped.take_while(|lot| !lot.numbers.is_empty())
    }

    /// Those of these states that wait here.
    pub fn held(&self, numbers: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        self.lots(numbers).filter(|lot| lot.holder == self.seat.host).map(|lot| lot.numbers)
    }

    /// Forgets the states before `number`.
    pub fn release(&mut self, number: u64) {
        let done = self.waiting.partition_point(|lot| lot.numbers.end <= number);
        self.waiting.drain(..done);
    }

    /// Deals out some initial states, and queues this host's.
    pub(super) fn deal(&mut self, first: u64, states: &Block, queue: &mut Queue) {
        let (mut next, end) = (first, first + states.len() as u64);
        while next < end {
            let hand = next..end.min((next / HAND + 1) * HAND);
            next = hand.end;
            self.wait((hand.start / HAND) as usize % self.seat.hosts, hand);
        }
        for numbers in self.held(first..end) {
            queue.push(numbers.start, states.part(numbers.start - first..numbers.end - first).into());
        }
    }

    pub(super) fn index_bytes(&self) -> usize {
        self.waiting.capacity() * size_of::<Lot>() + 2 * size_of_val(&self.found[..])
    }
}
