//! Building and checking the new states of a worker.

use std::iter::Peekable;

use crate::options::Options;
use crate::outcome::Step;
use crate::search::chunk::{Chunk, Origin, PendingFault, Point};
use crate::statistics::Statistics;
use crate::storage::queue::Block;
use crate::system::{Raised, Successor, System, Worker};

/// Goes through a worker's winners and faults in the order in which a serial search would meet them.
/// Its methods return `None` after a fatal fault.
pub(crate) struct Admission<'a, 's, S: System + 's, Faults: Iterator> {
    pub system: &'s S,
    pub options: &'a Options,
    pub generator: &'a mut S::Worker<'s>,
    pub successors: &'a [Successor],
    pub starts: &'a [usize],
    /// The winners that are still to come.
    pub winners: &'a [usize],
    /// The faults that are still to come, each with its parent.
    pub faults: Peekable<Faults>,
    pub statistics: &'a mut Statistics,
    pub states: &'a mut Block,
}

impl<S: System, Faults> Admission<'_, '_, S, Faults>
where
    Faults: Iterator<Item = (usize, Raised<S::Fault>)>,
{
    pub fn chunk(&mut self, chunk: &mut Chunk<S::Fault>) -> Option<()> {
        for (number, parent) in (chunk.first..).zip(chunk.parents.clone()) {
            let (start, end) = (self.starts[parent], self.starts[parent + 1]);
            let (found, mut earlier) = (self.states.len(), 0);
            while let Some((_, raised)) = self.faults.next_if(|(faulty, _)| *faulty == parent) {
                let after = raised.after;
                self.winners_before(Point { parent, after }, number, chunk)?;
                let on_successor = raised.on_successor && after > start;
                let origin = Origin::Expansion(earlier);
                self.report(Point { parent, after }, origin, Some(raised.fault), on_successor, chunk)?;
                earlier += 1;
            }
            let at = Point { parent, after: end };
            self.winners_before(at, number, chunk)?;
            if start == end && self.options.check_deadlock {
                self.report(at, Origin::Deadlock, None, false, chunk)?;
            }
            self.statistics.degree(self.states.len() - found);
        }
        Some(())
    }

    #[inline]
    fn winners_before(&mut self, at: Point, number: u64, chunk: &mut Chunk<S::Fault>) -> Option<()> {
        while let [index, rest @ ..] = self.winners
            && *index < at.after
        {
            self.winners = rest;
            let successor = self.successors[*index];
            let checked = self.generator.admit(successor.handle, &mut self.states.words);
            self.states.seal(successor.fingerprint);
            self.statistics.state(successor.fingerprint);
            chunk.links.push(number, (index - self.starts[at.parent]) as u32);
            if let Err(fault) = checked {
                let after = index + 1;
                self.report(Point { after, ..at }, Origin::Admission, Some(fault), true, chunk)?;
            }
        }
        Some(())
    }

    #[cold]
    fn report(
        &mut self,
        at: Point,
        origin: Origin,
        fault: Option<S::Fault>,
        on_successor: bool,
        chunk: &mut Chunk<S::Fault>,
    ) -> Option<()> {
        let last = on_successor.then(|| {
            let index = at.after - 1;
            let mut state = Vec::new();
            self.generator.store(self.successors[index].handle, &mut state);
            (Step::nth((index - self.starts[at.parent]) as u32), state)
        });
        let fatal = (fault.as_ref()).is_none_or(|fault| self.options.is_fatal(self.system, fault));
        chunk.faults.push(PendingFault { at, origin, fault, fatal, last });
        (!fatal).then_some(())
    }
}
