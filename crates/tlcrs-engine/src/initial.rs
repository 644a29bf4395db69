//! Generating and checking the initial states.

use std::ops::Range;

use crate::initial_parts::{Part, Parts};
use crate::listener::{Event, Listener};
use crate::options::Options;
use crate::outcome::{Limit, Stop, Trace};
use crate::share::{Claims, Share};
use crate::statistics::Statistics;
use crate::storage::key::Key;
use crate::storage::queue::Block;
use crate::storage::store::Storage;
use crate::system::{Admit, Counts, Expansion, Handle, Raised, Successor, System, Worker};
use crate::thread_pool::ThreadPool;

/// One worker makes so many choices before the others are called in.
const CHOICES_ALONE: u64 = 20_000;
/// How many states lie between a bucket's prefetch and its use.
const LAG: usize = 8;

/// The initial states, as far as they got.
#[derive(Default)]
pub(crate) struct Initial {
    /// Those that are not in a storage.
    pub states: Block,
    pub counts: Counts,
    pub violations: u64,
    pub statistics: Statistics,
}

/// Checks, counts and stores the initial states as the system generates them.
pub(crate) struct InitialSink<'a, 'l, S: System> {
    pub system: &'a S,
    pub options: &'a Options,
    pub listener: &'a mut Listener<'l, S::Fault>,
    /// A simulation has none, and keeps duplicates.
    pub storage: Option<(&'a mut Storage, &'a mut ThreadPool)>,
    pub found: &'a mut Initial,
}

/// A state that another worker has built and checked.
struct Checked<'a>(&'a [u64]);

impl<F> Admit<F> for Checked<'_> {
    fn admit(&mut self, _: Handle, state: &mut Vec<u64>) -> Result<(), F> {
        state.extend_from_slice(self.0);
        Ok(())
    }

    fn store(&mut self, _: Handle, state: &mut Vec<u64>) {
        state.extend_from_slice(self.0);
    }
}

impl<S: System> InitialSink<'_, '_, S> {
    pub fn run(mut self, worker: &mut S::Worker<'_>) -> Result<(), Stop<S::Fault>> {
        let has_helpers = self.storage.is_some() && self.options.workers_for(self.system) > 1;
        let patience = if self.options.always_parallel { 1 } else { CHOICES_ALONE };
        let mut next = self.alone(worker, 0, if has_helpers { patience } else { u64::MAX })?;
        while let (Some(first), Some((storage, pool))) = (next, &mut self.storage) {
            let parts = Parts::generate(self.system, self.options, pool, first, !storage.partition.rank.leads());
            parts.in_order().into_iter().try_for_each(|(part, states)| self.merge(part, states))?;
            next = match parts.next {
                Some(block) if parts.has_failed => self.alone(worker, block, u64::MAX)?,
                next => next,
            };
        }
        self.hand_over()?;
        self.listener.tell(Event::InitialDone(self.found.counts));
        Ok(())
    }

    /// Generates the states from a block on, for about so many choices. Returns the next block, if there are more.
    fn alone(&mut self, worker: &mut S::Worker<'_>, first: u64, patience: u64) -> Result<Option<u64>, Stop<S::Fault>> {
        let (claims, mut result) = (Claims::starting_at(first), Ok(()));
        let mut share = Share::new(&claims, patience);
        worker.initial(&mut share, &mut Expansion::default(), &mut |worker, out| {
            if result.is_ok() {
                result = self.drain(worker, out);
            }
            out.clear();
            result.is_ok()
        });
        worker.clear();
        result.map(|()| share.has_stopped().then(|| claims.next()))
    }

    fn merge(&mut self, part: &Part, states: Range<usize>) -> Result<(), Stop<S::Fault>> {
        for index in states {
            if let (Some(Some(later)), Some((storage, _))) = (part.keys.get(index + LAG), &self.storage) {
                storage.seen.table(later.fingerprint).prefetch_numbered(later.fingerprint);
            }
            let ((fingerprint, state), key) = (part.states.get(index), part.keys[index]);
            let successor = Successor { fingerprint, handle: Handle(0), in_model: key.is_some() };
            self.take(&mut Checked(state), successor, key.unwrap_or_default())?;
            self.check_count()?;
        }
        self.make_room()
    }

    /// Moves the states to the storage, if there is one.
    fn hand_over(&mut self) -> Result<(), Stop<S::Fault>> {
        let Some((storage, pool)) = &mut self.storage else {
            return Ok(());
        };
        storage.add_initial(self.found.states.take().into());
        Ok(storage.fit(self.system, pool, &self.options.limits)?)
    }

    fn drain(&mut self, worker: &mut dyn Admit<S::Fault>, out: &mut Expansion<S::Fault>) -> Result<(), Stop<S::Fault>> {
        let mut faults = std::mem::take(&mut out.faults).into_iter().peekable();
        for done in 0..=out.successors.len() {
            let last = done.checked_sub(1).map(|index| out.successors[index]);
            if let Some(successor) = last {
                self.take(worker, successor, out.key(done - 1))?;
            }
            while let Some(raised) = faults.next_if(|raised| raised.after <= done) {
                self.raise(worker, raised, last)?;
            }
            self.check_count()?;
        }
        self.make_room()
    }

    fn check_count(&self) -> Result<(), Stop<S::Fault>> {
        let is_beyond = self.options.limits.max_states.is_some_and(|most| self.found.counts.distinct > most);
        if is_beyond && self.storage.is_some() { Err(Stop::Limit(Limit::States)) } else { Ok(()) }
    }

    fn make_room(&mut self) -> Result<(), Stop<S::Fault>> {
        if self.found.states.is_full() {
            self.hand_over()?;
        }
        Ok(self.options.limits.check()?)
    }

    fn take(&mut self, worker: &mut dyn Admit<S::Fault>, successor: Successor, key: Key) -> Result<(), Stop<S::Fault>> {
        let Initial { states, counts, .. } = self.found;
        if counts.generated > 1 && counts.generated.is_power_of_two() {
            self.listener.tell(Event::InitialProgress(counts.generated));
        }
        counts.generated += 1;
        self.found.statistics.constrained |= !successor.in_model;
        let fingerprint = successor.fingerprint;
        let is_new = match &mut self.storage {
            Some((storage, _)) if successor.in_model => {
                (storage.seen.insert(key, counts.distinct as u32)).map_err(Stop::Failed)?
            }
            _ => successor.in_model,
        };
        if !is_new {
            return Ok(());
        }
        let checked = worker.admit(successor.handle, &mut states.words);
        states.seal(fingerprint);
        let state = states.get(states.len() - 1).1;
        if self.storage.is_some() {
            if let Some(observer) = &mut self.listener.observer {
                observer.state(fingerprint, state, 1);
            }
            self.found.statistics.initial_state(fingerprint);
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
        let passed_over = self.storage.is_some() && !self.options.is_fatal(self.system, &fault);
        self.listener.fault(fault, trace, true, passed_over)?;
        self.found.violations += 1;
        Ok(())
    }
}
