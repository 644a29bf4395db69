//! The loop of a simulation, which hands out batches of behaviours and takes their results in order.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::formula::Liveness;
use crate::initial::{Initial, InitialSink};
use crate::listener::{Event, Listener};
use crate::liveness::checker::LivenessChecker;
use crate::options::{Options, Simulation};
use crate::outcome::{Error, Limit, Outcome, Stop};
use crate::simulation::walker::{RandomWalker, WalkContext, WalkResult};
use crate::system::{Behaviours, Counts, System};
use crate::thread_pool::ThreadPool;
use crate::timers::Timers;

/// Batches grow until they take this long.
const BATCH: Duration = Duration::from_millis(10);

/// Checks random behaviours, until one fails or a limit is reached.
pub fn simulate<S: System>(
    system: &S,
    liveness: Option<&Liveness>,
    simulation: &Simulation,
    options: &Options,
    mut listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    let checker = liveness.map(LivenessChecker::new);
    let mut initial = Initial::default();
    let mut worker = system.worker();
    let sink = InitialSink { system, options, listener: &mut listener, storage: None, found: &mut initial };
    let started = sink.run(&mut worker);
    let mut run = Simulator {
        context: WalkContext {
            system,
            options,
            simulation,
            initial: &initial.states,
            liveness: liveness.zip(checker.as_ref()),
            keep_traces: listener.behaviours.is_some(),
        },
        listener,
        walkers: vec![RandomWalker::new(worker)],
        counts: initial.counts,
        behaviours: Behaviours::default(),
        constrained: initial.statistics.constrained,
    };
    let Err(stop) = started.and_then(|()| run.batches());
    Outcome { behaviours: run.behaviours, constrained: run.constrained, ..Outcome::new(stop, run.counts) }
}

struct Simulator<'a, 'l, S: System> {
    context: WalkContext<'a, S>,
    listener: Listener<'l, S::Fault>,
    walkers: Vec<RandomWalker<'a, S>>,
    counts: Counts,
    behaviours: Behaviours,
    constrained: bool,
}

impl<S: System> Simulator<'_, '_, S> {
    fn batches(&mut self) -> Result<std::convert::Infallible, Stop<S::Fault>> {
        let (system, options) = (self.context.system, self.context.options);
        if self.counts.initial == 0 {
            return Err(Stop::Failed(Error::NoInitialState));
        }
        let wanted = self.context.simulation.behaviours.unwrap_or(u64::MAX);
        let mut pool = ThreadPool::new(options.stack_size);
        let (begun, mut timers, mut share) = (Instant::now(), Timers::new(), 1);
        while self.behaviours.count < wanted {
            timers.check(system, options, &self.counts, &self.behaviours)?;
            let parallel = options.always_parallel || begun.elapsed() > BATCH;
            let workers = if parallel { options.workers_for(system) } else { 1 };
            let (start, first) = (Instant::now(), self.behaviours.count);
            let numbers = first..wanted.min(first.saturating_add(share * workers as u64));
            for walk in self.batch(&mut pool, workers, numbers) {
                self.take(walk)?;
            }
            if start.elapsed() < BATCH && !system.observes_search() {
                share *= 2;
            }
            if timers.progress_is_due(options, Instant::now()) {
                let (counts, behaviours) = (self.counts, self.behaviours);
                self.listener.tell(Event::Progress { counts, behaviours });
            }
        }
        Err(Stop::Limit(Limit::Behaviours))
    }

    /// Makes these behaviours, at least as far as the first that ends the run.
    fn batch(&mut self, pool: &mut ThreadPool, workers: usize, numbers: Range<u64>) -> Vec<WalkResult<S::Fault>> {
        const CLAIMS_PER_WORKER: u64 = 32;
        while self.walkers.len() < workers {
            self.walkers.push(RandomWalker::new(self.context.system.worker()));
        }
        let claim = (numbers.end - numbers.start).div_ceil(workers as u64 * CLAIMS_PER_WORKER);
        let next = AtomicU64::new(numbers.start + claim * workers as u64);
        let end = AtomicU64::new(numbers.end);
        let (context, counts, lengths) = (&self.context, self.counts, self.behaviours.lengths());
        let walkers = (0..).zip(&mut self.walkers[..workers]);
        pool.each(walkers, |(worker, walker): (u64, _)| {
            let mut first = numbers.start + claim * worker;
            loop {
                for number in first..first + claim {
                    if number >= end.load(Ordering::Relaxed) {
                        return;
                    }
                    if !walker.walk(context, number, counts, lengths) {
                        end.fetch_min(number, Ordering::Relaxed);
                    }
                }
                first = next.fetch_add(claim, Ordering::Relaxed);
            }
        });
        let done = self.walkers.iter_mut().flat_map(|walker| walker.done.drain(..));
        let mut done: Vec<_> = done.collect();
        done.sort_by_key(|walk| walk.number);
        done
    }

    fn take(&mut self, walk: WalkResult<S::Fault>) -> Result<(), Stop<S::Fault>> {
        let most = self.context.options.limits.max_states;
        if most.is_some_and(|most| self.counts.generated >= most) {
            return Err(Stop::Limit(Limit::States));
        }
        self.counts.generated += walk.generated;
        self.counts.depth = self.counts.depth.max(walk.length);
        self.constrained |= walk.constrained;
        let trace = walk.end.map_err(|stop| *stop)?;
        self.behaviours.count += 1;
        self.behaviours.states += u64::from(walk.length);
        self.behaviours.squares += u128::from(walk.length).pow(2);
        if let (Some(listener), Some(trace)) = (&mut self.listener.behaviours, trace) {
            listener(walk.number, &trace);
        }
        Ok(())
    }
}
