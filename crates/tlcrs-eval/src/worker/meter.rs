//! What each action and invariant did during a run. A worker counts by itself, and adds its counts
//! to the run's totals only now and then.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tlcrs_engine::Handle;

use crate::context::Locked;
use crate::{ActionLabel, Checker, Subject};

/// A worker adds its counts to the totals after about so many successors, and when it ends.
const SUCCESSORS_PER_REPORT: usize = 1 << 18;

/// The work of one action or invariant. After a violation it may include a few states beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The successors that an action made, duplicates and rejected ones included.
    pub generated: u64,
    /// The new states among those.
    pub distinct: u64,
    /// The size of those states as they wait in the queue.
    pub bytes: u64,
    /// How often it was evaluated, under [`Settings::profile`](crate::Settings::profile).
    pub runs: u64,
    /// The time that took, over all workers.
    pub time: Duration,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.generated += other.generated;
        self.distinct += other.distinct;
        self.bytes += other.bytes;
        self.runs += other.runs;
        self.time += other.time;
    }
}

/// The actions' usage, then the invariants'.
pub(crate) type Totals = Locked<Vec<Usage>>;

impl Checker<'_> {
    /// Each action with its work so far. It is complete once the search has returned.
    pub fn action_usage(&self) -> Vec<(ActionLabel, Usage)> {
        self.program.actions.iter().map(|action| action.label.owned()).zip(self.usage_from(0)).collect()
    }

    /// Each invariant with its work so far.
    pub fn invariant_usage(&self) -> Vec<(Subject, Usage)> {
        let subjects = self.program.invariants.iter().map(|invariant| invariant.subject.clone());
        subjects.zip(self.usage_from(self.program.actions.len())).collect()
    }

    /// The initial predicate, if the config names a behaviour.
    pub fn init_subject(&self) -> Option<&Subject> {
        self.program.init.as_ref().map(|init| &init.subject)
    }

    /// The size of the constants, and of the values that states share.
    pub fn shared_bytes(&self) -> usize {
        self.context.store.heap.bytes()
    }

    /// All that the search has done in this process, for [`Checker::add_work`] in another.
    pub fn work(&self) -> Vec<u64> {
        let usage = self.usage_from(0).take(self.program.actions.len() + self.program.invariants.len());
        let numbers = usage.flat_map(|it| [it.generated, it.distinct, it.bytes, it.runs, it.time.as_micros() as u64]);
        let witnesses = self.context.witnesses.iter().map(|count| count.load(Relaxed));
        witnesses
            .chain(self.premises.iter().map(|premise| premise.settled.load(Relaxed).into()))
            .chain(numbers)
            .collect()
    }

    /// Counts the work of another process as its own, and says whether it was well formed.
    pub fn add_work(&self, work: &[u64]) -> bool {
        let rows = self.program.actions.len() + self.program.invariants.len();
        if work.len() != self.context.witnesses.len() + self.premises.len() + 5 * rows
            || work.iter().any(|number| number >> 53 != 0)
        {
            return false;
        }
        let (witnesses, work) = work.split_at(self.context.witnesses.len());
        for (total, &count) in self.context.witnesses.iter().zip(witnesses) {
            total.fetch_add(count, Relaxed);
        }
        let (settled, usage) = work.split_at(self.premises.len());
        for (premise, &settled) in self.premises.iter().zip(settled) {
            premise.settled.fetch_or(settled != 0, Relaxed);
        }
        let mut totals = self.usage.lock();
        totals.resize(rows, Usage::default());
        for (total, &[generated, distinct, bytes, runs, micros]) in totals.iter_mut().zip(usage.as_chunks().0) {
            *total += Usage { generated, distinct, bytes, runs, time: Duration::from_micros(micros) };
        }
        true
    }

    fn usage_from(&self, first: usize) -> impl Iterator<Item = Usage> + use<> {
        self.usage.lock().clone().into_iter().chain(std::iter::repeat(Usage::default())).skip(first)
    }
}

pub(super) struct Meter<'s> {
    totals: &'s Totals,
    usage: Vec<Usage>,
    actions: usize,
    /// The action of each pending successor, by its handle.
    makers: Vec<u32>,
    unreported: usize,
    profile: bool,
    replaying: bool,
}

impl<'s> Meter<'s> {
    pub fn new(checker: &'s Checker) -> Self {
        let actions = checker.program.actions.len();
        Self {
            totals: &checker.usage,
            usage: vec![Usage::default(); actions + checker.program.invariants.len()],
            actions,
            makers: Vec::new(),
            unreported: 0,
            profile: checker.context.settings.profile,
            replaying: false,
        }
    }

    /// Counts the successor that has the next handle.
    #[inline]
    pub fn generated(&mut self, action: usize) {
        self.usage[action].generated += 1;
        self.makers.push(action as u32);
    }

    #[inline]
    pub fn admitted(&mut self, handle: Handle, words: usize) {
        let usage = &mut self.usage[self.makers[handle.0 as usize] as usize];
        usage.distinct += 1;
        usage.bytes += (words * size_of::<u64>()) as u64;
    }

    /// The time now, if the run is profiled.
    #[inline]
    pub fn start(&self) -> Option<Instant> {
        self.profile.then(Instant::now)
    }

    #[inline]
    pub fn action_ran(&mut self, action: usize, started: Option<Instant>) {
        if let Some(started) = started {
            self.usage[action] += Usage { runs: 1, time: started.elapsed(), ..Usage::default() };
        }
    }

    #[inline]
    pub fn invariant_ran(&mut self, invariant: usize, started: Option<Instant>) {
        self.action_ran(self.actions + invariant, started);
    }

    /// Forgets the pending successors.
    pub fn clear(&mut self) {
        self.unreported += self.makers.len();
        self.makers.clear();
        if self.unreported >= SUCCESSORS_PER_REPORT {
            self.report();
        }
    }

    /// Steps that are repeated count for nothing.
    pub fn set_replaying(&mut self, replaying: bool) {
        self.report();
        self.replaying = replaying;
    }

    /// Adds the counts to the totals, and starts afresh.
    fn report(&mut self) {
        self.unreported = 0;
        if self.replaying {
            return self.usage.fill(Usage::default());
        }
        let mut totals = self.totals.lock();
        totals.resize(self.usage.len(), Usage::default());
        totals.iter_mut().zip(&mut self.usage).for_each(|(total, own)| *total += std::mem::take(own));
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
