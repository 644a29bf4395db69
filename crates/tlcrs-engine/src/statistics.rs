//! The numbers that describe a search so far.

use crate::outcome::OutDegree;
use crate::random::mix_pair;
use crate::system::{Counts, Fingerprint, Successor};

const DEGREES: usize = 32;

/// How far a search has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub counts: Counts,
    /// How many states have been taken from the queue.
    pub expanded: u64,
    /// The level of the states being expanded, and the number of the first state beyond it.
    pub level: u32,
    pub level_end: u64,
    /// Liveness is next checked at the first level that begins after this many states.
    pub next_check: u64,
    /// Measured on the complete levels only, so that it is the same for any number of workers.
    pub out_degree: OutDegree,
}

/// All that a checkpoint holds besides the storage.
pub(crate) struct Totals {
    pub progress: Progress,
    pub statistics: Statistics,
}

/// What each worker sums by itself, in any order.
#[derive(Default)]
pub(crate) struct Statistics {
    /// How many states had each number of new successors.
    pub degrees: [u64; DEGREES],
    /// Digests of the states and of the edges. They are sums, so the order does not matter.
    pub states: u64,
    pub edges: u64,
    /// Whether a constraint has rejected a state.
    pub constrained: bool,
    /// Scratch space for `steps`.
    targets: Vec<Fingerprint>,
}

impl Statistics {
    #[inline]
    pub fn degree(&mut self, degree: usize) {
        self.degrees[degree.min(DEGREES - 1)] += 1;
    }

    /// Fingerprints may be sums themselves, so they are mixed before they are added.
    #[inline]
    pub fn state(&mut self, fingerprint: Fingerprint) {
        self.states = self.states.wrapping_add(mix_pair(0, fingerprint.0));
    }

    pub fn initial_state(&mut self, fingerprint: Fingerprint) {
        self.state(fingerprint);
        // `steps` leaves out self-loops, so a self-loop can stand for "this state is initial".
        self.edges = (self.edges).wrapping_add(mix_pair(fingerprint.0, fingerprint.0));
    }

    pub fn steps(&mut self, from: Fingerprint, successors: &[Successor]) {
        let moves = successors.iter().filter(|to| to.in_model && to.fingerprint != from);
        self.targets.extend(moves.map(|to| to.fingerprint));
        self.targets.sort_unstable();
        self.targets.dedup();
        for to in self.targets.drain(..) {
            self.edges = self.edges.wrapping_add(mix_pair(from.0, to.0));
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (sum, count) in self.degrees.iter_mut().zip(other.degrees) {
            *sum += count;
        }
        self.states = self.states.wrapping_add(other.states);
        self.edges = self.edges.wrapping_add(other.edges);
        self.constrained |= other.constrained;
    }

    pub fn out_degree(&self) -> OutDegree {
        let degrees = &self.degrees[..self.degrees.iter().rposition(|&states| states > 0).map_or(0, |last| last + 1)];
        let states: u64 = degrees.iter().sum();
        if states == 0 {
            return OutDegree::default();
        }
        let total: u64 = (0..).zip(degrees).map(|(degree, n)| degree * n).sum();
        let of_rank = |rank| {
            let mut below = 0;
            let reached = degrees.iter().take_while(|&count| {
                below += count;
                below <= rank
            });
            reached.count() as u64
        };
        OutDegree {
            average: (2 * total + states) / (2 * states),
            minimum: of_rank(0),
            maximum: degrees.len() as u64 - 1,
            percentile_95: of_rank(states * 95 / 100),
        }
    }
}
