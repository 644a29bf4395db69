//! How many states go into a round and how many workers share them. This affects speed only.

use std::ops::Range;
use std::time::Duration;

use crate::storage::length;

/// A worker's pending successors should stay in its cache.
const SUCCESSORS_PER_LANE: u64 = 6000;
/// Between hosts a round waits for several exchanges, so it is this many times as large.
const CLUSTER_FACTOR: u64 = 10;
/// With more workers than this, each gets more, to keep the exchange between them a fixed share.
const LANES_PER_SHARE: usize = 32;
/// Progress is reported between rounds.
const LONGEST_ROUND_NS: u64 = 50_000_000;
/// Less work than this is not worth waking a thread for.
const LEAST_SHARE_NS: u64 = 25_000;
/// No thread starts before this much work has been done.
const SOLO: Duration = Duration::from_millis(3);
/// Each set of chunks is half the size of the one before, so that all workers finish together.
const HALVINGS: u32 = 5;

pub(super) struct Pace {
    workers: usize,
    always_parallel: bool,
    /// How many successors a worker should make in a round.
    room: u64,
    busy: Duration,
    nanos_per_parent: u64,
    /// How many parents a worker should get.
    share: u64,
}

impl Pace {
    pub fn new(workers: usize, always_parallel: bool, in_cluster: bool) -> Self {
        let factor = if in_cluster { CLUSTER_FACTOR } else { 1 };
        Self {
            workers,
            room: SUCCESSORS_PER_LANE * factor.max(workers.div_ceil(LANES_PER_SHARE) as u64),
            always_parallel,
            busy: Duration::ZERO,
            nanos_per_parent: 0,
            share: 4,
        }
    }

    /// How many states all its workers would have in a round.
    pub fn appetite(&self) -> u64 {
        self.share * self.workers as u64
    }

    /// How many lanes so many states are worth.
    fn lanes(&self, width: u64) -> u64 {
        let useful = match (self.always_parallel, self.busy < SOLO) {
            (true, _) => width,
            (false, true) => 1,
            (false, false) => width.saturating_mul(self.nanos_per_parent) / LEAST_SHARE_NS,
        };
        useful.min(width).clamp(1, self.workers as u64)
    }

    /// Takes a round from the front of `level`.
    pub fn round(&self, level: Range<u64>) -> Range<u64> {
        let (width, lanes) = (length(&level), self.lanes(length(&level)));
        // Equal rounds, so that the last of a level is no stub.
        level.start..level.start + width.div_ceil(width.div_ceil(self.share * lanes)).max(lanes)
    }

    /// Cuts some ranges of states into chunks, and returns the number of lanes. Unless there are no
    /// states, there is a chunk for every lane.
    pub fn divide(&self, parts: &[Range<u64>], chunks: &mut Vec<Range<u64>>) -> usize {
        let parents = parts.iter().map(length).sum();
        let lanes = self.lanes(parents);
        let size = |index: u64| match lanes {
            1 => parents,
            _ => parents.div_ceil(lanes << (1 + index / lanes).min(HALVINGS.into())),
        };
        let (mut index, mut room) = (0, size(0));
        chunks.clear();
        for mut part in parts.iter().cloned() {
            while !part.is_empty() {
                let len = room.min(length(&part));
                chunks.push(part.start..part.start + len);
                (part.start, room) = (part.start + len, room - len);
                if room == 0 {
                    (index, room) = (index + 1, size(index + 1));
                }
            }
        }
        (lanes as usize).min(chunks.len()).max(1)
    }

    /// Learns from a round. `busy` is summed over its lanes.
    pub fn record(&mut self, parents: u64, successors: u64, busy: Duration) {
        if parents == 0 {
            return;
        }
        self.busy += busy;
        self.nanos_per_parent = busy.as_nanos() as u64 / parents + 1;
        self.share = (self.room * parents / (successors + parents))
            .min(LONGEST_ROUND_NS / self.nanos_per_parent)
            .min(self.share.max(4 * parents))
            .max(1);
    }
}
