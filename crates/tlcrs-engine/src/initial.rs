//! Generating and checking the initial states.

use crate::queue::Block;
use crate::seen::Seen;
use crate::{
    Admit, Counts, Event, Expansion, Limit, Listener, Options, Raised, Stop, Successor, System,
    Trace, Worker,
};

/// The initial states, as far as they got.
#[derive(Default)]
pub(crate) struct Initial {
    pub states: Block,
    pub counts: Counts,
    pub violations: u64,
    pub constrained: bool,
}

/// Takes in the initial states, in order.
pub(crate) struct Intake<'a, 'l, S: System> {
    pub system: &'a S,
    pub options: &'a Options,
    pub listener: &'a mut Listener<'l, S::Fault>,
    /// A simulation has none, and keeps duplicates.
    pub seen: Option<&'a mut Seen>,
    pub found: &'a mut Initial,
}

impl<S: System> Intake<'_, '_, S> {
    pub fn run(mut self, worker: &mut S::Worker<'_>) -> Result<(), Stop<S::Fault>> {
        let mut result = Ok(());
        worker.initial(&mut Expansion::default(), &mut |worker, out| {
            if result.is_ok() {
                result = self.drain(worker, out);
            }
            out.clear();
            result.is_ok()
        });
        worker.clear();
        result?;
        self.listener.tell(Event::InitialDone(self.found.counts));
        Ok(())
    }

    fn drain(
        &mut self,
        worker: &mut dyn Admit<S::Fault>,
        out: &mut Expansion<S::Fault>,
    ) -> Result<(), Stop<S::Fault>> {
        let mut faults = out.faults.drain(..).peekable();
        for done in 0..=out.successors.len() {
            let last = done.checked_sub(1).map(|index| out.successors[index]);
            if let Some(successor) = last {
                self.take(worker, successor)?;
            }
            while let Some(raised) = faults.next_if(|raised| raised.after <= done) {
                self.raise(worker, raised, last)?;
            }
            let most = self.options.limits.max_states;
            if self.seen.is_some() && most.is_some_and(|most| self.found.counts.distinct > most) {
                return Err(Stop::Limit(Limit::States));
            }
        }
        self.options.limits.expired().map_or(Ok(()), Err)
    }

    fn take(
        &mut self,
        worker: &mut dyn Admit<S::Fault>,
        successor: Successor,
    ) -> Result<(), Stop<S::Fault>> {
        let Initial { states, counts, .. } = self.found;
        if counts.generated > 1 && counts.generated.is_power_of_two() {
            self.listener.tell(Event::InitialProgress(counts.generated));
        }
        counts.generated += 1;
        self.found.constrained |= !successor.in_model;
        let fingerprint = successor.fingerprint;
        if !successor.in_model
            || !self
                .seen
                .as_mut()
                .is_none_or(|seen| seen.insert(fingerprint))
        {
            return Ok(());
        }
        let checked = worker.admit(successor.handle, &mut states.words);
        states.seal(fingerprint);
        let state = states.get(states.len() - 1).1;
        if let Some(seen) = &self.seen {
            let shard = seen.shard(fingerprint);
            shard.set_number(fingerprint, counts.distinct as u32);
            if let Some(observer) = &mut self.listener.observer {
                observer.state(fingerprint, state, 1);
            }
            counts.distinct += 1;
            counts.queued += 1;
        }
        counts.initial += 1;
        counts.depth = 1;
        let Err(fault) = checked else { return Ok(()) };
        let trace = Trace::starting_at(state.to_vec());
        self.report(fault, trace)
    }

    fn raise(
        &mut self,
        worker: &mut dyn Admit<S::Fault>,
        raised: Raised<S::Fault>,
        last: Option<Successor>,
    ) -> Result<(), Stop<S::Fault>> {
        let mut trace = Trace::default();
        if let Some(successor) = last.filter(|_| raised.on_successor) {
            let mut state = Vec::new();
            worker.store(successor.handle, &mut state);
            trace.states.push(state);
        }
        self.report(raised.fault, trace)
    }

    fn report(&mut self, fault: S::Fault, trace: Trace) -> Result<(), Stop<S::Fault>> {
        let goes_on = self.options.keep_going && self.seen.is_some();
        let passed_over = goes_on && self.system.is_violation(&fault);
        self.listener.fault(fault, trace, true, passed_over)?;
        self.found.violations += 1;
        Ok(())
    }
}
