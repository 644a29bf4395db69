//! How many states go into a round and how many workers share them. This affects speed only.

use std::ops::Range;
use std::time::Duration;

use crate::storage::partition::length;

/// A worker's pending successors should stay in its cache.
const SUCCESSORS_PER_WORKER: u64 = 6000;
/// Each pair of workers has a buffer, so rounds grow with the workers: 64 get twice as much each as 32.
const WORKERS_PER_STEP: usize = 32;
/// Rounds are short because progress is reported only between them.
const LONGEST_ROUND_NS: u64 = 50_000_000;
/// Less work than this is not worth waking a thread for.
const LEAST_SHARE_NS: u64 = 25_000;
/// No thread starts before this much work has been done.
const SINGLE_THREADED: Duration = Duration::from_millis(3);
/// After a round that is shorter than this, the clock is not read for so many rounds that are no larger.
const BRIEF: Duration = Duration::from_micros(10);
const UNTIMED_ROUNDS: u32 = 31;
/// Each set of chunks is half the size of the one before, so that all workers finish together.
const HALVINGS: u32 = 5;

/// The size of a round if `width` states go in rounds of at most `most`. They are all about equal, so
/// 21 states with at most 10 a round go as 7, 7, 7 and not as 10, 10, 1.
pub(crate) fn even_part(width: u64, most: u64) -> u64 {
    if width <= most { width } else { width.div_ceil(width.div_ceil(most)) }
}

pub(crate) struct RoundSizer {
    workers: usize,
    always_parallel: bool,
    /// How many successors a worker should make in a round.
    room: u64,
    busy: Duration,
    nanos_per_parent: u64,
    /// How many parents a worker should get.
    share: u64,
    /// How many more rounds go untimed, and how many states they may have.
    untimed: (u32, u64),
}

impl RoundSizer {
    pub fn new(workers: usize, always_parallel: bool, factor: u64) -> Self {
        Self {
            workers,
            room: SUCCESSORS_PER_WORKER * factor.max(workers.div_ceil(WORKERS_PER_STEP) as u64),
            always_parallel,
            busy: Duration::ZERO,
            nanos_per_parent: 0,
            share: 4,
            untimed: (0, 0),
        }
    }

    /// How many states this host's workers should have in a round.
    pub fn preferred_size(&self) -> u64 {
        self.share * self.workers as u64
    }

    /// How many workers it pays to use for `width` states.
    fn useful_workers(&self, width: u64) -> u64 {
        let useful = match (self.always_parallel, self.busy < SINGLE_THREADED) {
            (true, _) => width,
            (false, true) => 1,
            (false, false) => width.saturating_mul(self.nanos_per_parent) / LEAST_SHARE_NS,
        };
        useful.min(width).clamp(1, self.workers as u64)
    }

    /// Takes a round from the front of `level`.
    pub fn round(&self, level: Range<u64>) -> Range<u64> {
        let (width, workers) = (length(&level), self.useful_workers(length(&level)));
        level.start..level.start + even_part(width, self.share * workers).max(workers)
    }

    /// Cuts some ranges of states into chunks, and returns the number of workers. Unless there are no
    /// states, there is a chunk for every worker.
    pub fn divide(&self, parts: &[Range<u64>], chunks: &mut Vec<Range<u64>>) -> usize {
        let parents = parts.iter().map(length).sum();
        let workers = self.useful_workers(parents);
        let size = |index: u64| match workers {
            1 => parents,
            _ => parents.div_ceil(workers << (1 + index / workers).min(HALVINGS.into())),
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
        (workers as usize).min(chunks.len()).max(1)
    }

    /// Whether to time a round of so many states. In a deep, narrow graph that would be a tenth of the work.
    pub fn times(&mut self, parents: u64) -> bool {
        let (rounds, most) = self.untimed;
        self.untimed.0 = rounds.saturating_sub(1);
        rounds == 0 || parents > most
    }

    /// Learns from a timed round. `busy` is summed over its workers.
    pub fn record(&mut self, parents: u64, successors: u64, busy: Duration) {
        if parents == 0 {
            return;
        }
        self.busy += busy;
        self.untimed = (if busy < BRIEF { UNTIMED_ROUNDS } else { 0 }, 2 * parents);
        self.nanos_per_parent = busy.as_nanos() as u64 / parents + 1;
        self.share = (self.room * parents / (successors + parents))
            .min(LONGEST_ROUND_NS / self.nanos_per_parent)
            .min(self.share.max(4 * parents))
            .max(1);
    }
}
