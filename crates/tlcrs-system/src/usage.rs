//! What each action and invariant did during a run. A worker counts by itself, and adds its counts
//! to the run's totals only now and then.

use std::time::{Duration, Instant};

use tlcrs_library::Locked;

/// A worker adds its counts to the totals after about so many successors, and when it ends.
const SUCCESSORS_PER_REPORT: usize = 1 << 18;

/// The work of one action or invariant. After a violation it may include a few states beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The successors that an action made, duplicates and rejected ones included.
    pub generated: u64,
    /// The new states among those.
    pub distinct: u64,
    /// The successors that a constraint rejected.
    pub cut: u64,
    /// The size of the new states as they wait in the queue.
    pub bytes: u64,
    /// How often it was evaluated, under [`Settings::profile`](tlcrs_library::Settings::profile).
    pub runs: u64,
    /// The time that took, over all workers.
    pub time: Duration,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.generated += other.generated;
        self.distinct += other.distinct;
        self.cut += other.cut;
        self.bytes += other.bytes;
        self.runs += other.runs;
        self.time += other.time;
    }
}

/// The actions' usage, then the invariants'.
pub(crate) type Totals = Locked<Vec<Usage>>;

pub(crate) struct Meter<'s> {
    totals: &'s Totals,
    usage: Vec<Usage>,
    actions: usize,
    unreported: usize,
    profile: bool,
    replaying: bool,
}

impl<'s> Meter<'s> {
    pub fn new(totals: &'s Totals, actions: usize, invariants: usize, profile: bool) -> Self {
        Self {
            totals,
            usage: vec![Usage::default(); actions + invariants],
            actions,
            unreported: 0,
            profile,
            replaying: false,
        }
    }

    #[inline]
    pub fn generated(&mut self, action: usize) {
        self.usage[action].generated += 1;
    }

    #[inline]
    pub fn cut(&mut self, action: usize) {
        self.usage[action].cut += 1;
    }

    #[inline]
    pub fn admitted(&mut self, action: usize, words: usize) {
        let usage = &mut self.usage[action];
        usage.distinct += 1;
        usage.bytes += (words * size_of::<u64>()) as u64;
    }

    /// The time now, if the run is profiled.
    #[inline]
    pub fn start(&self) -> Option<Instant> {
        self.profile.then(Instant::now)
    }

    #[inline]
    pub fn action_ran(&mut self, action: usize, started: Option<Instant>) {
        if let Some(started) = started {
            self.usage[action] += Usage { runs: 1, time: started.elapsed(), ..Usage::default() };
        }
    }

    #[inline]
    pub fn invariant_ran(&mut self, invariant: usize, started: Option<Instant>) {
        self.action_ran(self.actions + invariant, started);
    }

    /// Notes that so many successors are done with.
    pub fn finished(&mut self, successors: usize) {
        self.unreported += successors;
        if self.unreported >= SUCCESSORS_PER_REPORT {
            self.report();
        }
    }

    /// Steps that are repeated count for nothing.
    pub fn set_replaying(&mut self, replaying: bool) {
        if replaying != self.replaying {
            self.report();
            self.replaying = replaying;
        }
    }

    /// Adds the counts to the totals, and starts afresh.
    fn report(&mut self) {
        self.unreported = 0;
        if self.replaying {
            return self.usage.fill(Usage::default());
        }
        let mut totals = self.totals.lock();
        totals.resize(self.usage.len(), Usage::default());
        totals.iter_mut().zip(&mut self.usage).for_each(|(total, own)| *total += std::mem::take(own));
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
