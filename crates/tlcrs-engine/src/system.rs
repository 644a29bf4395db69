//! The one interface between a language and the search.

use crate::inputs::Inputs;
use crate::share::Share;

/// The identity of a state: two states are the same exactly when their fingerprints are, and their
/// [extensions](Expansion::extensions) if there are any.
/// Its bits are uniformly distributed, and every value may occur.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub u64);

/// A transition system. A stored state is a slice of words that only the system can read; it stays
/// valid, for every worker and wherever it is moved, as long as the system lives.
pub trait System: Sync {
    /// A violated property or an evaluation error.
    type Fault: Send;
    /// One thread's scratch space.
    type Worker<'s>: Worker<Fault = Self::Fault>
    where
        Self: 's;

    /// Makes a worker. That is cheap, but its caches start cold.
    fn worker(&self) -> Self::Worker<'_>;

    /// Whether successors depend on the course of the search and not on the state alone. Such a
    /// system is searched by one worker, a state at a time, and its steps cannot be replayed.
    fn observes_search(&self) -> bool;

    /// Whether the system has asked for the search to end. The state that is being expanded is finished
    /// first, and its successors are checked and counted. Only one that observes the search may ask
    /// once the initial states are made.
    fn asks_to_stop(&self) -> bool {
        false
    }

    /// Whether the search can go on after this fault when the user asks for that.
    fn is_violation(&self, fault: &Self::Fault) -> bool;

    /// Asked from time to time, while no worker runs. A fault ends the run.
    fn check_periodically(&self, _counts: &Counts, _behaviours: &Behaviours) -> Result<(), Self::Fault> {
        Ok(())
    }

    /// Whether its workers fill in [`Expansion::extensions`].
    fn has_wide_fingerprints(&self) -> bool {
        false
    }

    /// What it has read from outside its model, if it can read anything.
    fn inputs(&self) -> Option<&Inputs> {
        None
    }

    /// The bytes that it holds now for the whole run. They count against the limit on memory.
    fn memory(&self) -> usize {
        0
    }
}

/// Generates successors and holds them, unbuilt, until the search knows which are new.
pub trait Worker: Send {
    /// See [`System::Fault`].
    type Fault;

    /// Generates the initial states in order. The worker appends to `out` and calls `drain` from
    /// time to time, and a last time before it returns. `drain` admits what it wants, empties `out`
    /// and says whether to go on; the successors' handles are void after it. It generates only
    /// those that `share` takes, unless it never asks, as it must not if generating them has effects.
    fn initial(&mut self, share: &mut Share, out: &mut Expansion<Self::Fault>, drain: &mut Drain<'_, Self::Fault>);

    /// Appends the successors of `state` to `out`, in a fixed order.
    fn expand(&mut self, state: &[u64], at: &Position, out: &mut Expansion<Self::Fault>);

    /// Brings the labels of the state that was just expanded up to date, now that `found` of its
    /// successors have proved new. Only a system that observes the search is asked.
    fn relabel(&mut self, _found: u64, _out: &mut Expansion<Self::Fault>) {}

    /// Appends the successors of `state` by one action, chosen by `seed` among those that have any.
    /// Those outside the model may be of other actions. No labels are made.
    fn expand_one(&mut self, state: &[u64], at: &Position, seed: u64, out: &mut Expansion<Self::Fault>);

    /// Builds a pending successor, appends its stored form to `state` and checks its invariants.
    /// The stored form is appended even if that check fails.
    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), Self::Fault>;

    /// Builds a pending successor and appends its stored form to `state`, without any check.
    fn store(&mut self, handle: Handle, state: &mut Vec<u64>);

    /// Drops all pending successors. Their memory grows until this is called.
    fn clear(&mut self);

    /// Marks what follows as a repetition, which prints nothing and counts in no statistic.
    fn set_replaying(&mut self, replaying: bool);

    /// Appends stored states as bytes that stand alone: the same system can import them in another
    /// process, on another machine and in a later release. No successor is pending.
    fn export(&mut self, states: &mut dyn Iterator<Item = &[u64]>, bytes: &mut Vec<u8>);

    /// Hands on the stored form of each state of one export, and says whether the bytes were well
    /// formed. They may be anything. No successor is pending.
    fn import(&mut self, bytes: &[u8], take: &mut dyn FnMut(&[u64])) -> bool;
}

/// The part of a worker that is usable while it generates initial states.
pub trait Admit<F> {
    /// See [`Worker::admit`].
    fn admit(&mut self, handle: Handle, state: &mut Vec<u64>) -> Result<(), F>;
    /// See [`Worker::store`].
    fn store(&mut self, handle: Handle, state: &mut Vec<u64>);
}

/// See [`Worker::initial`].
pub type Drain<'d, F> = dyn FnMut(&mut dyn Admit<F>, &mut Expansion<F>) -> bool + 'd;

/// Names a pending successor to the worker that generated it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub u32);

/// A generated state.
#[derive(Clone, Copy, Debug)]
pub struct Successor {
    /// Its identity. Meaningless unless it is in the model.
    pub fingerprint: Fingerprint,
    /// Its name for the worker.
    pub handle: Handle,
    /// False if a constraint rejects it or it is incomplete. It then counts as generated and
    /// prevents a deadlock, but is not searched, and the worker has checked its invariants.
    pub in_model: bool,
}

/// A fault met while generating successors.
#[derive(Debug)]
pub struct Raised<F> {
    /// The length of [`Expansion::successors`] at the time. The fault comes after whatever
    /// admitting those successors raises.
    pub after: usize,
    /// Whether the trace to the fault ends with the last of those successors, and not with the
    /// expanded state.
    pub on_successor: bool,
    /// What happened. After one that is no violation, the state's expansion has stopped.
    pub fault: F,
}

/// What workers append to. The labels stay empty unless there is a liveness question.
#[derive(Debug)]
pub struct Expansion<F> {
    /// The successors, duplicates included.
    pub successors: Vec<Successor>,
    /// If fingerprints are wide, 64 more bits of each successor's, at least up to the last that is
    /// in the model.
    pub extensions: Vec<u64>,
    /// The faults, in order.
    pub faults: Vec<Raised<F>>,
    /// For each expanded state: a bit for each state predicate, in whole words, then a bit for each
    /// action predicate on the step that stutters there, in whole words. Bit `i` is
    /// `words[i / 64] >> (i % 64) & 1`.
    pub state_labels: Vec<u64>,
    /// For each successor of an expanded state, in the model or not: a bit for each action
    /// predicate, in whole words.
    pub step_labels: Vec<u64>,
}

impl<F> Default for Expansion<F> {
    fn default() -> Self {
        Self {
            successors: Vec::new(),
            extensions: Vec::new(),
            faults: Vec::new(),
            state_labels: Vec::new(),
            step_labels: Vec::new(),
        }
    }
}

impl<F> Expansion<F> {
    /// Empties it and keeps its memory.
    pub fn clear(&mut self) {
        self.successors.clear();
        self.extensions.clear();
        self.faults.clear();
        self.state_labels.clear();
        self.step_labels.clear();
    }
}

/// Where the search stands when it expands a state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The state's level; initial states are at 1.
    pub level: u32,
    /// The totals so far. They are exact only for a system that observes the search.
    pub counts: Counts,
    /// In a simulation, how many behaviours come before this one.
    pub behaviour: Option<u64>,
    /// The mean and the variance of their lengths. They are as exact as the totals.
    pub lengths: (u32, u32),
}

/// The totals of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// States generated, duplicates and rejected ones included.
    pub generated: u64,
    /// Distinct states found.
    pub distinct: u64,
    /// Distinct initial states.
    pub initial: u64,
    /// States found and not yet expanded.
    pub queued: u64,
    /// The number of states on the longest breadth-first path.
    pub depth: u32,
}

/// The lengths, in states, of a simulation's behaviours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Behaviours {
    /// How many there are.
    pub count: u64,
    /// The sum of their lengths.
    pub states: u64,
    /// The sum of the squares of their lengths.
    pub squares: u128,
}

impl Behaviours {
    /// The mean length.
    pub fn mean(&self) -> f64 {
        self.states as f64 / self.count.max(1) as f64
    }

    /// The mean and the variance, as whole numbers.
    pub fn lengths(&self) -> (u32, u32) {
        (self.mean() as u32, self.variance().round() as u32)
    }

    /// The variance of the length.
    pub fn variance(&self) -> f64 {
        (self.squares as f64 / self.count.max(1) as f64 - self.mean().powi(2)).max(0.0)
    }
}
