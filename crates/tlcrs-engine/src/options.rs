//! What a caller asks of a run.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::outcome::{Abort, Limit};
use crate::system::System;

/// The options of a search or a simulation.
#[derive(Clone, Debug)]
pub struct Options {
    /// How many threads may work, the caller's included. It changes no result.
    pub workers: usize,
    /// Whether to use every worker, and to sweep the disk, even where that cannot pay, so that
    /// small tests do.
    pub always_parallel: bool,
    /// The stack of each thread that the engine starts, in bytes. The caller's thread runs the
    /// system too, and should have as much.
    pub stack_size: usize,
    /// Whether a state without successors ends the run.
    pub check_deadlock: bool,
    /// Whether the search goes on after a violation, which is then an
    /// [`Event::Violation`](crate::Event::Violation). A simulation never does.
    pub keep_going: bool,
    /// When to give up.
    pub limits: Limits,
    /// The least time between two [`Event::Progress`](crate::Event::Progress).
    pub progress_interval: Duration,
    /// The time between two calls of [`System::check_periodically`], if there are to be any.
    pub periodic_interval: Option<Duration>,
    /// Whether liveness is checked on the complete graph only.
    pub liveness_at_end_only: bool,
    /// Whether to fill in [`Outcome::fair_behaviour_exists`](crate::Outcome::fair_behaviour_exists).
    pub check_fairness: bool,
    /// Whether to fill in [`Outcome::edge_digest`](crate::Outcome::edge_digest).
    pub digest_edges: bool,
    /// The folder for what does not fit in memory. By default it is the system's temporary one.
    pub scratch: Option<PathBuf>,
    /// What a search saves, and what it starts from. A simulation does neither.
    pub checkpoints: Checkpoints,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: 1,
            always_parallel: false,
            stack_size: 256 << 20,
            check_deadlock: true,
            keep_going: false,
            limits: Limits::default(),
            progress_interval: Duration::from_secs(60),
            periodic_interval: None,
            liveness_at_end_only: false,
            check_fairness: false,
            digest_edges: false,
            scratch: None,
            checkpoints: Checkpoints::default(),
        }
    }
}

impl Options {
    pub(crate) fn workers_for(&self, system: &impl System) -> usize {
        const MOST: usize = 4096;
        if system.observes_search() {
            return 1;
        }
        self.workers.clamp(1, MOST)
    }

    /// Whether a search ends at this fault.
    pub(crate) fn is_fatal<S: System>(&self, system: &S, fault: &S::Fault) -> bool {
        !(self.keep_going && system.is_violation(fault))
    }
}

/// When to give up. A search that fits within its limits is complete.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// A search stops at the first distinct state beyond this many. A simulation starts no
    /// behaviour once it has generated this many.
    pub max_states: Option<u64>,
    /// A search stops when it has found, and checked, a level deeper than this.
    pub max_depth: Option<u32>,
    /// The bytes that a search may hold, [the system's](crate::System::memory) included and its
    /// workers' not. It moves to the disk what it can, and stops only if the rest is too much.
    pub memory: Option<usize>,
    /// The run stops soon after this time.
    pub deadline: Option<Instant>,
    /// The run stops soon after this is set.
    pub interrupt: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// Fails if the user or the clock has ended the run.
    pub(crate) fn check(&self) -> Result<(), Abort> {
        if self.interrupt.as_deref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Abort::Interrupted);
        }
        match self.deadline.is_some_and(|end| Instant::now() >= end) {
            true => Err(Abort::Limit(Limit::Time)),
            false => Ok(()),
        }
    }

    /// Why the run ends, once `check` has failed on another thread.
    pub(crate) fn reason(&self) -> Abort {
        self.check().err().unwrap_or(Abort::Interrupted)
    }
}

/// Where and when a search saves itself, and what it starts from.
#[derive(Clone, Debug, Default)]
pub struct Checkpoints {
    /// Where to keep a checkpoint. One is made when time, depth or an interrupt ends the search.
    pub folder: Option<PathBuf>,
    /// The time from the end of one checkpoint to the next.
    pub interval: Option<Duration>,
    /// The first is made by this time, whatever the interval, and a search that ends sooner makes
    /// none at its end unless it has made one before.
    pub first: Option<Instant>,
    /// Whether the search goes on when one cannot be written.
    pub optional: bool,
    /// The folder of a checkpoint to go on from.
    pub recover: Option<PathBuf>,
    /// All that decides the states and the verdict, as names for the user, each with a digest. A
    /// checkpoint is refused unless these are the same.
    pub identity: Vec<(String, u64)>,
}

/// The options that only a simulation has.
#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    /// How many behaviours to make, over all workers. `None` sets no end.
    pub behaviours: Option<u64>,
    /// The most steps in a behaviour, which has one state more.
    pub depth: u32,
    /// Decides every random choice.
    pub seed: u64,
}
