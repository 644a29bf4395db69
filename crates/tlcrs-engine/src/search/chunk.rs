//! What comes of expanding a chunk, which is some consecutive states of a round.

use std::ops::Range;

use crate::listener::Listener;
use crate::liveness::graph::Fragment;
use crate::outcome::{Step, Stop, Trace};
use crate::storage::parents::LinkBatch;
use crate::storage::queue::Block;

/// A point in a worker's round. Points are ordered as a serial search would pass them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    /// The state being expanded, as an index among those that the worker has expanded in this round.
    pub parent: usize,
    /// How many successors the worker has generated in this round.
    pub after: usize,
}

/// What raised a fault.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Deadlock,
    /// The expansion of a state, which had raised this many faults before.
    Expansion(usize),
    /// The check of a new state.
    Admission,
}

/// A fault or a deadlock. It is reported when its chunk is committed, unless the search has ended.
pub(crate) struct PendingFault<F> {
    pub at: Point,
    pub origin: Origin,
    /// `None` is a deadlock.
    pub fault: Option<F>,
    pub fatal: bool,
    /// The step that ends the trace, if the expanded state does not.
    pub last: Option<(Step, Vec<u64>)>,
}

impl<F> PendingFault<F> {
    /// Tells the listener or ends the search, given the trace to the expanded state.
    pub fn report(self, mut trace: Trace, listener: &mut Listener<'_, F>) -> Result<(), Stop<F>> {
        if let Some((step, state)) = self.last {
            trace.push(step, state);
        }
        match self.fault {
            Some(fault) => listener.fault(fault, trace, false, !self.fatal),
            None => Err(Stop::Deadlock(trace)),
        }
    }
}

/// The results of a chunk, on the worker that expanded it.
pub(crate) struct Chunk<F> {
    /// Its index among this host's chunks of the round.
    pub index: usize,
    /// The number of its first parent.
    pub first: u64,
    /// Its parents, as indices in the worker.
    pub parents: Range<usize>,
    /// The last point that counts. It is an earlier one if the search ends within the chunk.
    pub end: Point,
    /// Its part of the worker's winners, and the new states and parent links made of those.
    pub winners: Range<usize>,
    pub states: Block,
    pub links: LinkBatch,
    pub faults: Vec<PendingFault<F>>,
    /// Its part of the liveness graph.
    pub fragment: Fragment,
}

impl<F> Chunk<F> {
    /// The number of the state that is being expanded at a point.
    pub fn parent_at(&self, at: Point) -> u64 {
        self.first + (at.parent - self.parents.start) as u64
    }
}

/// What a chunk adds to the totals.
#[derive(Clone, Copy, Default)]
pub(crate) struct Increment {
    pub expanded: u64,
    pub generated: u64,
    pub found: u64,
    /// Whether the last state found has ended the search. As in TLC, it does not count as queued.
    pub withheld: bool,
}

/// What every host knows of a chunk.
#[derive(Default)]
pub(crate) struct Summary {
    /// The host that expanded it.
    pub host: usize,
    /// If that is this host, the index of the worker, and of the chunk among that worker's.
    pub own: Option<(usize, usize)>,
    /// The number of its first parent.
    pub first: u64,
    pub increment: Increment,
    pub has_faults: bool,
    /// Whether the search ends within it. That is known only when it is next to be committed.
    pub is_cut: bool,
    /// Its part of the liveness graph, on host 0.
    pub fragment: Fragment,
}
