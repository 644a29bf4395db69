//! What a run tells its caller on the way. All of it arrives on the caller's thread.

use std::path::PathBuf;

use crate::outcome::{Error, Limit, Stop, Trace};
use crate::system::{Behaviours, Counts, Fingerprint};

/// A caller's callbacks. The default has none.
pub struct Listener<'a, F> {
    /// Gets the run's events.
    pub events: Option<&'a mut dyn FnMut(Event<F>)>,
    /// Sees the whole graph of a search, at the cost of a serial pass over it.
    pub observer: Option<&'a mut dyn Observer>,
    /// Gets each finished behaviour of a simulation, with its number, in order.
    pub behaviours: Option<&'a mut OnBehaviour<'a>>,
}

/// See [`Listener::behaviours`].
pub type OnBehaviour<'a> = dyn FnMut(u64, &Trace) + 'a;

impl<F> Default for Listener<'_, F> {
    fn default() -> Self {
        Self { events: None, observer: None, behaviours: None }
    }
}

impl<F> Listener<'_, F> {
    pub(crate) fn tell(&mut self, event: Event<F>) {
        if let Some(events) = &mut self.events {
            events(event);
        }
    }

    /// Makes a fault an event if it is passed over, and else the end of the run.
    pub(crate) fn fault(&mut self, fault: F, trace: Trace, initial: bool, passed_over: bool) -> Result<(), Stop<F>> {
        if !passed_over {
            return Err(Stop::Fault { fault, trace, initial });
        }
        self.tell(Event::Violation { fault, trace, initial });
        Ok(())
    }
}

/// An event of a run. Those that do not depend on time or memory are the same for any number of
/// workers.
#[derive(Debug)]
pub enum Event<F> {
    /// This many initial states, a power of two from 2 up, have been generated, and there are more.
    InitialProgress(u64),
    /// The initial states are complete.
    InitialDone(Counts),
    /// Some time has passed.
    Progress {
        /// The totals so far.
        counts: Counts,
        /// The behaviours so far, in a simulation.
        behaviours: Behaviours,
    },
    /// The search for fair cycles begins.
    LivenessStart {
        /// The totals so far.
        counts: Counts,
        /// Whether the graph is complete.
        complete: bool,
    },
    /// The search for fair cycles has ended.
    LivenessEnd,
    /// The search has begun to use the disk.
    Spilling,
    /// The search goes on from a checkpoint, with these totals. It makes no initial states.
    Recovered(Counts),
    /// The checkpoint has an earlier format, whose states cannot be trusted. The search starts over.
    Outdated,
    /// The search is about to be saved.
    CheckpointStart {
        /// The totals so far.
        counts: Counts,
        /// What has ended the run, if this is its last checkpoint.
        ending: Option<Ending>,
        /// Where it goes.
        folder: PathBuf,
    },
    /// The checkpoint is safely on the disk.
    CheckpointEnd,
    /// An [optional](crate::Checkpoints::optional) checkpoint could not be written. The last one stays.
    CheckpointFailed(Error),
    /// A checkpoint is due, and this search can make none. It is said once.
    NoCheckpoint(Obstacle),
    /// A violation after which the search goes on. The fields are those of
    /// [`Stop::Fault`].
    Violation {
        /// What the system raised.
        fault: F,
        /// The way there.
        trace: Trace,
        /// Whether it came before the initial states were complete.
        initial: bool,
    },
}

/// An end after which a search can go on.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// See [`Stop::Limit`].
    Limit(Limit),
    /// See [`Stop::Interrupted`].
    Interrupted,
}

/// Why a search cannot be saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The system [observes the search](crate::System::observes_search), and so has state that no checkpoint holds.
    Observed,
    /// It has passed over a violation, which a recovered search would not report.
    Violated,
    /// No digest can stand for its [inputs](crate::Inputs), for this reason.
    Unrepeatable(String),
}

/// Sees the graph in the order in which one worker would find it: each step, and right after it the
/// state that it leads to, if that is new.
pub trait Observer {
    /// A distinct state, at its level. Initial states are at 1.
    fn state(&mut self, fingerprint: Fingerprint, state: &[u64], level: u32);
    /// A generated step, to a new, seen or rejected state. A state's steps come together.
    fn edge(&mut self, edge: &Edge<'_>);
}

/// A generated step.
#[derive(Clone, Copy, Debug)]
pub struct Edge<'a> {
    /// The state that was expanded.
    pub from: Fingerprint,
    /// Its stored form.
    pub from_state: &'a [u64],
    /// Its level.
    pub level: u32,
    /// The step's index among that state's successors.
    pub ordinal: u32,
    /// The successor, unless it is outside the model.
    pub to: Option<Fingerprint>,
    /// Whether this step found it.
    pub new: bool,
}
