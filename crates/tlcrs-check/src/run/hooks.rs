//! What a run tells its caller on the way.

use std::path::Path;
use std::time::Duration;

use tlcrs_engine::{Behaviours, Network, Shortage};
pub use tlcrs_profile::Detail;

use crate::activity::Activity;
use crate::explanation::Explanation;
use crate::failure::Stage;
use crate::{Action, Counts, Diagnostic, Limit, State, Trace, Verdict};

/// The caller's side of a run. All but `print` is called on the caller's thread.
pub struct Hooks<'a> {
    /// Gets each line of `Print` and `PrintT`.
    pub print: &'a (dyn Fn(&str) + Sync),
    /// Gets each milestone of the run.
    pub event: &'a dyn Fn(Event<'_>),
    /// The least time between two [`Event::Progress`].
    pub progress_interval: Duration,
    /// Whether traces show the VIEW in place of each state.
    pub show_view: bool,
    /// Whether findings come with their explanations.
    pub explain: bool,
    /// Whether actions and invariants are timed, which slows the run.
    pub profile: bool,
    /// What is found out about the search itself.
    pub inspection: Inspection,
    /// Sees every state and every step.
    pub graph: Option<&'a mut dyn Graph>,
    /// Gets each behaviour of a simulation, with its number.
    pub behaviour: Option<&'a OnBehaviour<'a>>,
    /// The other hosts, which run the same check. Only the outcome of host 0 means anything.
    pub network: Option<&'a dyn Network>,
    /// Where a long search keeps its checkpoints if the options name no folder.
    pub cache: Option<&'a Path>,
}

/// What a run finds out besides its verdict. The default is nothing.
#[derive(Clone, Copy, Default)]
pub struct Inspection {
    /// How closely the search is watched. With any, one that gives up says why it is large.
    pub detail: Option<Detail>,
    /// Whether any other search says so too.
    pub size: bool,
    /// Whether the config's `_POSSIBLE` predicates get shortest witnesses, which takes a search for each.
    pub witnesses: bool,
}

type OnBehaviour<'a> = dyn Fn(u64, &Trace) + 'a;

impl Hooks<'_> {
    /// Hooks that ask for nothing, and ignore everything.
    pub fn silent() -> Self {
        Self {
            print: &|_| {},
            event: &|_| {},
            progress_interval: Duration::from_secs(60),
            show_view: false,
            explain: false,
            profile: false,
            inspection: Inspection::default(),
            graph: None,
            behaviour: None,
            network: None,
            cache: None,
        }
    }
}

/// A milestone of a run.
pub enum Event<'a> {
    /// Evaluation begins, with the constants.
    Starting,
    /// A warning about the spec or the run.
    Warning(&'a Diagnostic),
    /// A reason why a search that passes may show less than it seems to.
    Vacuity(&'a Diagnostic),
    /// What the user should know of a pass, and is no warning.
    Notice(&'a str),
    /// The search begins, with the initial states.
    InitialStart {
        /// How many formulas need the search for fair cycles.
        liveness_formulas: usize,
    },
    /// So many initial states have been computed.
    InitialProgress(u64),
    /// All the initial states have been computed.
    InitialDone(Counts),
    /// The totals so far.
    Progress(Counts, Behaviours),
    /// Follows each [`Event::Progress`], for a caller that wants the work so far.
    Activity(&'a dyn Fn() -> Activity),
    /// A search for fair cycles begins.
    LivenessStart {
        /// The totals so far.
        counts: Counts,
        /// Whether the graph is complete.
        complete: bool,
    },
    /// That search has ended.
    LivenessEnd,
    /// The search has begun to use the disk.
    Spilling,
    /// The search goes on from a checkpoint.
    Recovered(Counts),
    /// The search has given up with these totals, and is about to be saved.
    GaveUp(Limit, Option<Shortage>, Counts),
    /// A checkpoint with these totals is being written to this folder.
    CheckpointStart(Counts, &'a Path),
    /// The checkpoint is complete.
    CheckpointEnd,
    /// Why a checkpoint that the run can do without was not written.
    CheckpointSkipped(&'a str),
    /// The checkpoint is from a release whose states cannot be trusted, so the search starts over.
    Outdated,
    /// The search has ended, and is being measured.
    Stopped,
    /// A violation, a deadlock or an error, whether or not the run goes on.
    Finding(&'a Finding),
}

/// A violation, a deadlock or an error.
pub struct Finding {
    /// What was found.
    pub verdict: Verdict,
    /// The behaviour that leads to it.
    pub trace: Option<Trace>,
    /// When it was found.
    pub stage: Stage,
    /// Why, if explanations are wanted.
    pub explanation: Explanation,
}

/// Sees the state graph, in the order in which one worker would find it.
pub trait Graph {
    /// Whether edges should come with their actions, which takes time.
    fn wants_actions(&self) -> bool;
    /// A distinct state. Initial states are at level 1. Reading its values takes time.
    fn state(&mut self, id: u64, state: &dyn Fn() -> State, level: u32);
    /// A step. If it leads to a new state, that comes next.
    fn edge(&mut self, from: u64, to: u64, action: Option<&Action>);
}

impl Graph for Vec<&mut dyn Graph> {
    fn wants_actions(&self) -> bool {
        self.iter().any(|graph| graph.wants_actions())
    }

    fn state(&mut self, id: u64, state: &dyn Fn() -> State, level: u32) {
        self.iter_mut().for_each(|graph| graph.state(id, state, level));
    }

    fn edge(&mut self, from: u64, to: u64, action: Option<&Action>) {
        self.iter_mut().for_each(|graph| graph.edge(from, to, action));
    }
}
