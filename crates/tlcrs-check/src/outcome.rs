//! What a check found.

pub use tlcrs_engine::{Behaviours, OutDegree};

use crate::activity::Activity;
use crate::explanation::Explanation;
use crate::witness::Witness;
use crate::{Counts, Diagnostic, Failure, Location, Trace};

/// All that a check found. Unless the clock or an interrupt ended it, it is the same for any
/// number of workers, the order of [`printed`](Self::printed) aside.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The result.
    pub verdict: Verdict,
    /// The behaviour that leads to the violation, the deadlock or the error.
    pub trace: Option<Trace>,
    /// How far the search came.
    pub counts: Counts,
    /// The config's invariants, then its properties, each with its own result.
    pub properties: Vec<Property>,
    /// What the user should know, and that changes no verdict.
    pub warnings: Vec<Diagnostic>,
    /// What the user should know of a pass, and that is no mistake.
    pub notices: Vec<String>,
    /// After a pass under a constraint, how many of the generated states that rejected, repeats included.
    pub cut: Option<u64>,
    /// What the spec printed, with `Print` and `PrintT`.
    pub printed: Vec<String>,
    #[doc(hidden)]
    pub statistics: Statistics,
    /// An exit code that replaces the verdict's, as when a violation was expected.
    #[doc(hidden)]
    pub exit_code_override: Option<u8>,
    #[doc(hidden)]
    pub activity: Activity,
    /// Empty unless it was asked for.
    #[doc(hidden)]
    pub explanation: Explanation,
    /// The answers to `--reach`, or the witnesses of `_POSSIBLE` if they were asked for.
    #[doc(hidden)]
    pub witnesses: Vec<Witness>,
}

/// Figures that only the program reports.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    /// Whether the run came past its initial states.
    pub searched: bool,
    /// How many new successors a state had.
    pub out_degree: tlcrs_engine::OutDegree,
    /// The number and the lengths of the simulated behaviours.
    pub behaviours: tlcrs_engine::Behaviours,
    /// What did not fit, if memory ran out.
    pub shortage: Option<tlcrs_engine::Shortage>,
    /// The bytes that passed between hosts, if there were several.
    pub traffic: Option<u64>,
    /// The most workers that shared one round of the search.
    pub workers_used: usize,
}

impl Outcome {
    /// The code with which the `tlcrs` program, like TLC, would exit.
    pub fn exit_code(&self) -> u8 {
        if let Some(code) = self.exit_code_override {
            return code;
        }
        match &self.verdict {
            Verdict::Ok | Verdict::Exited | Verdict::Sampled => 0,
            Verdict::Deadlock => 11,
            Verdict::Violated(violation) => match violation.kind {
                ViolationKind::Assumption | ViolationKind::Postcondition => 10,
                ViolationKind::Invariant => 12,
                ViolationKind::InitialProperty | ViolationKind::ActionProperty | ViolationKind::Liveness => 13,
            },
            Verdict::Incomplete(_) => Limit::EXIT_CODE,
            Verdict::Error(failure) => failure.exit_code(),
        }
    }

    /// Whether the run only looked for witnesses, and so says nothing of the config's properties.
    #[doc(hidden)]
    pub fn is_query(&self) -> bool {
        self.witnesses.iter().any(|witness| witness.is_asked)
    }

    /// For tests: the most workers that shared one round of the search.
    #[doc(hidden)]
    pub fn workers_used(&self) -> usize {
        self.statistics.workers_used
    }

    /// The outcome of a run that has no model to check.
    #[doc(hidden)]
    pub fn failed(failure: Failure) -> Self {
        Self::new(Verdict::Error(failure))
    }

    /// The outcome of a run that did not stop at its time limit, and is no longer waited for.
    #[doc(hidden)]
    pub fn out_of_time() -> Self {
        Self::new(Verdict::Incomplete(Limit::Time))
    }

    #[doc(hidden)]
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            trace: None,
            counts: Counts::default(),
            properties: Vec::new(),
            warnings: Vec::new(),
            notices: Vec::new(),
            cut: None,
            printed: Vec::new(),
            statistics: Statistics::default(),
            exit_code_override: None,
            activity: Activity::default(),
            explanation: Explanation::default(),
            witnesses: Vec::new(),
        }
    }
}

/// Why a check ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// Every reachable state was searched, and everything in the config holds.
    Ok,
    /// A checked formula is false.
    Violated(Violation),
    /// The trace's last state has no successor.
    Deadlock,
    /// The search gave up, having found nothing so far.
    Incomplete(Limit),
    /// A simulation checked all the behaviours that it was asked for, and found nothing.
    Sampled,
    /// The spec ended the run with `TLCSet("exit", TRUE)`, before anything was found.
    Exited,
    /// There is no verdict.
    Error(Failure),
}

impl Verdict {
    /// Whether this is [`Verdict::Ok`].
    pub fn is_ok(&self) -> bool {
        matches!(self, Self::Ok)
    }

    /// The errors, if this is [`Verdict::Error`].
    #[doc(hidden)]
    pub fn errors(&self) -> &[Diagnostic] {
        match self {
            Self::Error(failure) => failure.errors(),
            _ => &[],
        }
    }

    /// The names in the config that the trace violates.
    pub fn violated(&self) -> &[String] {
        match self {
            Self::Violated(violation) => &violation.properties,
            _ => &[],
        }
    }
}

/// A formula that is false.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Violation {
    /// How it was checked.
    pub kind: ViolationKind,
    /// Its own name, if it has one. It may be one conjunct of a property.
    pub name: Option<String>,
    /// The names in the config that it belongs to. One endless behaviour can violate several.
    pub properties: Vec<String>,
    /// Where it is written.
    pub location: Location,
}

/// How a formula is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViolationKind {
    /// Before the search: an ASSUME.
    Assumption,
    /// On every state: an INVARIANT, or `[]P` in a PROPERTY.
    Invariant,
    /// On the initial states: a state predicate in a PROPERTY.
    InitialProperty,
    /// On every step: `[][A]_v` in a PROPERTY.
    ActionProperty,
    /// On every fair behaviour: any other part of a PROPERTY.
    Liveness,
    /// After the search: a POSTCONDITION.
    Postcondition,
}

/// What made a search give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::max_time`](crate::Options::max_time)
    Time,
    /// [`Options::max_states`](crate::Options::max_states)
    States,
    /// [`Options::max_depth`](crate::Options::max_depth)
    Depth,
    /// [`Options::interrupt`](crate::Options::interrupt)
    Interrupt,
    /// [`Options::memory`](crate::Options::memory), which was too little even with the disk.
    Memory,
    /// The hosts of `tlcrs check --hosts` lost each other.
    Cluster,
}

impl Limit {
    #[doc(hidden)]
    pub const EXIT_CODE: u8 = 30;
}

/// One of the config's invariants or properties.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Property {
    /// Its name in the config.
    pub name: String,
    /// Where it is defined.
    pub location: Location,
    /// Its result.
    pub status: Status,
}

/// The result for one property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It was checked everywhere, and holds.
    Holds,
    /// A behaviour violates it.
    Violated,
    /// The run ended before it was known.
    Unknown,
}
