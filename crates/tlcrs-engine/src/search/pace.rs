//! How many states go into a round and how many workers share them. This affects speed only.

use std::ops::Range;
use std::time::Duration;

/// A worker's pending successors should stay in its cache.
const SUCCESSORS_PER_LANE: u64 = 6000;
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
    busy: Duration,
    nanos_per_parent: u64,
    /// How many parents a worker should get.
    share: u64,
}

impl Pace {
    pub fn new(workers: usize, always_parallel: bool) -> Self {
        Self {
            workers,
            always_parallel,
            busy: Duration::ZERO,
            nanos_per_parent: 0,
            share: 4,
        }
    }

    /// Takes a round from the front of `level`, puts the bounds of its chunks in `bounds`, and
    /// returns the number of lanes. There is a chunk for every lane.
    pub fn plan(&self, level: Range<u64>, bounds: &mut Vec<u64>) -> usize {
        let width = level.end - level.start;
        let useful = match (self.always_parallel, self.busy < SOLO) {
            (true, _) => width,
            (false, true) => 1,
            (false, false) => width.saturating_mul(self.nanos_per_parent) / LEAST_SHARE_NS,
        };
        let lanes = useful.clamp(1, width.min(self.workers as u64));
        // Equal rounds, so that the last of a level is no stub.
        let parents = (width.div_ceil(width.div_ceil(self.share * lanes))).max(lanes);
        let end = level.start + parents;
        bounds.clear();
        let mut start = level.start;
        while start < end {
            let halvings = (1 + bounds.len() as u64 / lanes).min(HALVINGS.into());
            bounds.push(start);
            start += match lanes {
                1 => parents,
                _ => parents.div_ceil(lanes << halvings),
            };
        }
        bounds.push(end);
        (lanes as usize).min(bounds.len() - 1)
    }

    /// Learns from a round. `busy` is summed over its lanes.
    pub fn record(&mut self, parents: u64, successors: u64, busy: Duration) {
        self.busy += busy;
        self.nanos_per_parent = busy.as_nanos() as u64 / parents + 1;
        let room = SUCCESSORS_PER_LANE * self.workers.div_ceil(LANES_PER_SHARE) as u64;
        self.share = (room * parents / (successors + parents))
            .min(LONGEST_ROUND_NS / self.nanos_per_parent)
            .min(self.share.max(4 * parents))
            .max(1);
    }
}
