//! What a run found, and why it ended.

use std::path::Path;

use crate::checkpoint::format::Refusal;
use crate::network::Lost;
use crate::system::{Behaviours, Counts};

/// The result of a run. Unless the clock or an interrupt ended it, it is the same for any number
/// of workers.
#[derive(Debug)]
pub struct Outcome<F> {
    /// Why it ended.
    pub stop: Stop<F>,
    /// The totals at that point. A simulation has no `distinct` or `queued`, and its `depth` is
    /// the length of its longest behaviour.
    pub counts: Counts,
    /// How many violations were passed over under [`keep_going`](crate::Options::keep_going).
    /// Unless that is none, even [`Stop::Exhausted`] is no pass.
    pub violations: u64,
    /// How many new states each state had, on the levels that were expanded in full.
    pub out_degree: OutDegree,
    /// Whether a constraint rejected any generated state.
    pub constrained: bool,
    /// A digest of the set of states found, whatever their order. It is zero unless the search is
    /// exhausted.
    pub state_digest: u64,
    /// On request, the same for the initial states and the set of edges, self-loops aside. A
    /// search that was recovered has none.
    pub edge_digest: Option<u64>,
    /// On request, whether any behaviour satisfies the fairness and the assumptions. It is known
    /// once a search with a liveness question is exhausted.
    pub fair_behaviour_exists: Option<bool>,
    /// The behaviours that a simulation finished.
    pub behaviours: Behaviours,
    /// The most workers that shared one round of a search.
    pub workers_used: usize,
}

impl<F> Outcome<F> {
    pub(crate) fn new(stop: Stop<F>, counts: Counts) -> Self {
        Self {
            stop,
            counts,
            violations: 0,
            out_degree: OutDegree::default(),
            constrained: false,
            state_digest: 0,
            edge_digest: None,
            fair_behaviour_exists: None,
            behaviours: Behaviours::default(),
            workers_used: 1,
        }
    }
}

/// Why a run ended.
#[derive(Debug)]
pub enum Stop<F> {
    /// Every reachable state was searched and the liveness properties hold.
    Exhausted,
    /// The system raised a fault.
    Fault {
        /// What it raised.
        fault: F,
        /// The way there. It has one state if the fault is in an initial state, and none if it
        /// came while making one.
        trace: Trace,
        /// Whether it came before the initial states were complete.
        initial: bool,
    },
    /// The trace's last state has no successor.
    Deadlock(Trace),
    /// A fair behaviour violates a liveness property.
    Liveness {
        /// The behaviour.
        lasso: Lasso,
        /// Every property that it violates, in order, as indices into
        /// [`Liveness::properties`](crate::Liveness::properties).
        properties: Vec<usize>,
    },
    /// The run is incomplete. A simulation that finds nothing ends so.
    Limit(Limit),
    /// The run is incomplete because its interrupt flag was set.
    Interrupted,
    /// The system [asked to stop](crate::System::asks_to_stop).
    Requested,
    /// The run is incomplete because its hosts have lost each other.
    Lost(Lost),
    /// Host 0 has a fault, a deadlock or a lasso, and this is another host.
    Elsewhere,
    /// The engine could not give a verdict.
    Failed(Error),
}

/// The limit that a run reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::max_states`](crate::Limits::max_states)
    States,
    /// [`Limits::max_depth`](crate::Limits::max_depth)
    Depth,
    /// [`Limits::deadline`](crate::Limits::deadline)
    Time,
    /// [`Simulation::behaviours`](crate::Simulation::behaviours)
    Behaviours,
    /// [`Limits::memory`](crate::Limits::memory)
    Memory(Shortage),
}

/// What does not fit in memory and cannot move to the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// What the system holds.
    Values,
    /// The nodes of the liveness graph.
    Graph,
    /// The search for fair cycles in that graph.
    Cycles,
    /// The indices of what is on the disk.
    Indices,
    /// The states of a depth-first search, which does not use the disk.
    States,
}

/// Why the engine could not give a verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The automaton of a property, with the assumptions, is too large to build.
    #[error(
        "the temporal formula is too complex to check; split the property into several, or \
         write the spec's fairness with WF and SF"
    )]
    FormulaTooComplex {
        /// The property's index.
        property: usize,
    },
    /// The graph has more nodes than 32 bits can number.
    #[error("there are too many states to check liveness; make the model smaller")]
    GraphTooLarge,
    /// Repeating the steps to a state led somewhere else.
    #[error(
        "an error was found, but its trace could not be rebuilt: the same state had different \
         successors the second time"
    )]
    Unrepeatable,
    /// The independent check of a lasso failed, which is a bug in the engine.
    #[error("internal error: the liveness counterexample that was found is not one")]
    BadLasso,
    /// A simulation has nowhere to start.
    #[error("there is no initial state to start a behaviour from")]
    NoInitialState,
    /// A file could not be used, for this reason.
    #[error("{0}")]
    Io(Box<str>),
    /// A checkpoint was refused.
    #[error("cannot recover from {}: {cause}", path.display())]
    Recovery {
        /// Its file.
        path: Box<Path>,
        /// Why.
        cause: Box<Refusal>,
    },
    /// A system that [observes the search](crate::System::observes_search) was given several hosts.
    #[error("a spec that depends on the course of the search cannot be checked on several hosts")]
    Indivisible,
    /// Another host has failed.
    #[error("on host {host}: {message}")]
    Remote {
        /// Its index.
        host: usize,
        /// Its error.
        message: Box<str>,
    },
    /// A host's message was malformed.
    #[error("host {host} has sent a message that makes no sense")]
    Garbled {
        /// Its index.
        host: usize,
    },
    /// Something that the system reads differs between two hosts.
    #[error("{input} is not the same on hosts {} and {}", hosts[0], hosts[1])]
    InputDiffers {
        /// Its name.
        input: Box<str>,
        /// Their indices.
        hosts: [u32; 2],
    },
    /// The hosts cannot compare what the system reads, for this reason.
    #[error("the hosts cannot make sure that they check the same model, because {0}")]
    Incomparable(Box<str>),
    /// A host's system has other initial states or faults than that of host 0.
    #[error("the model behaves differently on hosts 0 and {host}")]
    Diverged {
        /// Its index.
        host: usize,
    },
}

impl Error {
    #[cold]
    pub(crate) fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::Io(format!("cannot {action} {}: {cause}", path.display()).into())
    }

    pub(crate) fn recovery(path: &Path, cause: Refusal) -> Self {
        Self::Recovery { path: path.into(), cause: cause.into() }
    }
}

/// The reasons for a [`Stop`] that the system has no part in. `?` turns it into one.
pub(crate) enum Abort {
    Interrupted,
    Limit(Limit),
    Failed(Error),
    /// Another host has stopped, or is lost. The hosts have yet to agree on why.
    Halted,
}

impl From<Error> for Abort {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<F> From<Abort> for Stop<F> {
    fn from(abort: Abort) -> Self {
        match abort {
            Abort::Interrupted => Self::Interrupted,
            Abort::Limit(limit) => Self::Limit(limit),
            Abort::Failed(error) => Self::Failed(error),
            Abort::Halted => Self::Elsewhere,
        }
    }
}

/// A path from an initial state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// The stored states. The last may be a rejected or incomplete successor.
    pub states: Vec<Vec<u64>>,
    /// `steps[i]` leads from `states[i]` to `states[i + 1]`.
    pub steps: Vec<Step>,
}

impl Trace {
    pub(crate) fn starting_at(state: Vec<u64>) -> Self {
        Self { states: vec![state], steps: Vec::new() }
    }

    pub(crate) fn push(&mut self, step: Step, state: Vec<u64>) {
        self.steps.push(step);
        self.states.push(state);
    }
}

/// Names one successor of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its index among the state's successors, duplicates and rejected ones included.
    pub ordinal: u32,
    /// In a simulation, the seed with which [`expand_one`](crate::Worker::expand_one) makes those
    /// successors. Without one, [`expand`](crate::Worker::expand) makes them.
    pub seed: Option<u64>,
}

impl Step {
    /// A step of a lasso that stutters and cannot be left out. Only a formula that can tell
    /// whether a behaviour stutters, which no formula of TLA can, ever needs one.
    pub const STUTTER: Self = Self::nth(u32::MAX);

    /// The successor with this index among those that [`expand`](crate::Worker::expand) makes.
    pub const fn nth(ordinal: u32) -> Self {
        Self { ordinal, seed: None }
    }
}

/// An infinite behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    /// Its states, up to the end of the first turn of its cycle.
    pub trace: Trace,
    /// The step from the last state back to the state with this index. `None` means that the last
    /// state stutters for ever.
    pub back: Option<(usize, Step)>,
}

/// Statistics of the number of new states that an expanded state had. As in TLC, more than 31
/// count as 31.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OutDegree {
    /// The mean, rounded.
    pub average: u64,
    /// The least.
    pub minimum: u64,
    /// The greatest.
    pub maximum: u64,
    /// The 95th percentile.
    pub percentile_95: u64,
}
