//! Building and checking the new states of a lane.

use std::iter::Peekable;

use super::lane::Piece;
use super::tally::Tally;
use crate::storage::Block;
use crate::{Listener, Options, Raised, Step, Stop, Successor, System, Trace, Worker};

/// A moment of a lane's round, as one worker would have lived it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    /// The index, in the lane, of the state being expanded.
    pub parent: usize,
    /// How many successors the lane has generated.
    pub after: usize,
}

/// What raised an incident.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Deadlock,
    /// The expansion of a state, after so many other faults.
    Expansion(usize),
    /// The check of a new state.
    Admission,
}

/// A fault or a deadlock.
pub(super) struct Incident<F> {
    pub at: Moment,
    pub origin: Origin,
    /// `None` is a deadlock.
    pub fault: Option<F>,
    pub fatal: bool,
    /// The step that ends the trace, if the expanded state does not.
    pub last: Option<(Step, Vec<u64>)>,
}

impl<F> Incident<F> {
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

pub(super) fn is_fatal<S: System>(system: &S, options: &Options, fault: &S::Fault) -> bool {
    !(options.keep_going && system.is_violation(fault))
}

/// Goes through a lane's winners and faults in the order in which one worker would meet them.
/// Its methods return `None` after a fatal incident.
pub(super) struct Admission<'a, 's, S: System + 's, Faults: Iterator> {
    pub system: &'s S,
    pub options: &'a Options,
    pub worker: &'a mut S::Worker<'s>,
    pub successors: &'a [Successor],
    pub starts: &'a [usize],
    /// Those that are still to come.
    pub winners: &'a [usize],
    pub faults: Peekable<Faults>,
    pub tally: &'a mut Tally,
    pub states: &'a mut Block,
}

impl<S: System, Faults> Admission<'_, '_, S, Faults>
where
    Faults: Iterator<Item = (usize, Raised<S::Fault>)>,
{
    pub fn piece(&mut self, piece: &mut Piece<S::Fault>) -> Option<()> {
        for (number, parent) in (piece.first..).zip(piece.parents.clone()) {
            let (start, end) = (self.starts[parent], self.starts[parent + 1]);
            let (found, mut earlier) = (self.states.len(), 0);
            while let Some((_, raised)) = self.faults.next_if(|(faulty, _)| *faulty == parent) {
                let after = raised.after;
                self.winners_before(Moment { parent, after }, number, piece)?;
                let on_successor = raised.on_successor && after > start;
                let origin = Origin::Expansion(earlier);
                self.report(Moment { parent, after }, origin, Some(raised.fault), on_successor, piece)?;
                earlier += 1;
            }
            let at = Moment { parent, after: end };
            self.winners_before(at, number, piece)?;
            if start == end && self.options.check_deadlock {
                self.report(at, Origin::Deadlock, None, false, piece)?;
            }
            self.tally.degree(self.states.len() - found);
        }
        Some(())
    }

    #[inline]
    fn winners_before(&mut self, at: Moment, number: u64, piece: &mut Piece<S::Fault>) -> Option<()> {
        while let [index, rest @ ..] = self.winners
            && *index < at.after
        {
            self.winners = rest;
            let successor = self.successors[*index];
            let checked = self.worker.admit(successor.handle, &mut self.states.words);
            self.states.seal(successor.fingerprint);
            self.tally.state(successor.fingerprint);
            piece.links.push(number, (index - self.starts[at.parent]) as u32);
            if let Err(fault) = checked {
                let after = index + 1;
                self.report(Moment { after, ..at }, Origin::Admission, Some(fault), true, piece)?;
            }
        }
        Some(())
    }

    #[cold]
    fn report(
        &mut self,
        at: Moment,
        origin: Origin,
        fault: Option<S::Fault>,
        on_successor: bool,
        piece: &mut Piece<S::Fault>,
    ) -> Option<()> {
        let last = on_successor.then(|| {
            let index = at.after - 1;
            let mut state = Vec::new();
            self.worker.store(self.successors[index].handle, &mut state);
            (Step::nth((index - self.starts[at.parent]) as u32), state)
        });
        let fatal = (fault.as_ref()).is_none_or(|fault| is_fatal(self.system, self.options, fault));
        piece.incidents.push(Incident { at, origin, fault, fatal, last });
        (!fatal).then_some(())
    }
}
