//! Random simulation.
//!
//! Behaviour `i` depends on the seed and `i` alone. The workers make them in batches, whose results
//! are taken in order, so the number of workers changes nothing.

mod rambler;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::crew::Crew;
use crate::initial::{Initial, Intake};
use crate::liveness::Checker;
use crate::periodic::Periodic;
use crate::{Behaviours, Counts, Error, Event, Limit, Listener, Liveness, Options, Outcome, Simulation, Stop, System};
use rambler::{Course, Ramble, Rambler};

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
    let checker = liveness.map(Checker::new);
    let mut initial = Initial::default();
    let mut worker = system.worker();
    let intake = Intake { system, options, listener: &mut listener, storage: None, found: &mut initial };
    let started = intake.run(&mut worker);
    let mut run = Run {
        course: Course {
            system,
            options,
            simulation,
            initial: &initial.states,
            liveness: liveness.zip(checker.as_ref()),
            keep_traces: listener.behaviours.is_some(),
        },
        listener,
        ramblers: vec![Rambler::new(worker)],
        counts: initial.counts,
        behaviours: Behaviours::default(),
        constrained: initial.constrained,
    };
    let Err(stop) = started.and_then(|()| run.batches());
    Outcome { behaviours: run.behaviours, constrained: run.constrained, ..Outcome::new(stop, run.counts) }
}

struct Run<'a, 'l, S: System> {
    course: Course<'a, S>,
    listener: Listener<'l, S::Fault>,
    ramblers: Vec<Rambler<'a, S>>,
    counts: Counts,
    behaviours: Behaviours,
    constrained: bool,
}

impl<S: System> Run<'_, '_, S> {
    fn batches(&mut self) -> Result<std::convert::Infallible, Stop<S::Fault>> {
        let (system, options) = (self.course.system, self.course.options);
        if self.counts.initial == 0 {
            return Err(Stop::Failed(Error::NoInitialState));
        }
        let wanted = self.course.simulation.behaviours.unwrap_or(u64::MAX);
        let mut crew = Crew::new(options.stack_size);
        let (begun, mut reported, mut share) = (Instant::now(), Instant::now(), 1);
        let mut periodic = Periodic::new();
        while self.behaviours.count < wanted {
            periodic.poll(system, options, &self.counts, &self.behaviours)?;
            let parallel = options.always_parallel || begun.elapsed() > BATCH;
            let lanes = if parallel { options.workers_for(system) } else { 1 };
            let (start, first) = (Instant::now(), self.behaviours.count);
            let numbers = first..wanted.min(first.saturating_add(share * lanes as u64));
            for ramble in self.batch(&mut crew, lanes, numbers) {
                self.take(ramble)?;
            }
            if start.elapsed() < BATCH && !system.observes_search() {
                share *= 2;
            }
            if reported.elapsed() >= options.progress_interval {
                reported = Instant::now();
                let (counts, behaviours) = (self.counts, self.behaviours);
                self.listener.tell(Event::Progress { counts, behaviours });
            }
        }
        Err(Stop::Limit(Limit::Behaviours))
    }

    /// Makes these behaviours, at least as far as the first that ends the run.
    fn batch(&mut self, crew: &mut Crew, lanes: usize, numbers: Range<u64>) -> Vec<Ramble<S::Fault>> {
        const CLAIMS_PER_LANE: u64 = 32;
        while self.ramblers.len() < lanes {
            self.ramblers.push(Rambler::new(self.course.system.worker()));
        }
        let claim = (numbers.end - numbers.start).div_ceil(lanes as u64 * CLAIMS_PER_LANE);
        let next = AtomicU64::new(numbers.start + claim * lanes as u64);
        let end = AtomicU64::new(numbers.end);
        let (course, counts, lengths) = (&self.course, self.counts, self.behaviours.lengths());
        let ramblers = (0..).zip(&mut self.ramblers[..lanes]);
        crew.each(ramblers, |(lane, rambler): (u64, _)| {
            let mut first = numbers.start + claim * lane;
            loop {
                for number in first..first + claim {
                    if number >= end.load(Ordering::Relaxed) {
                        return;
                    }
                    if !rambler.ramble(course, number, counts, lengths) {
                        end.fetch_min(number, Ordering::Relaxed);
                    }
                }
                first = next.fetch_add(claim, Ordering::Relaxed);
            }
        });
        let done = self.ramblers.iter_mut().flat_map(|rambler| rambler.done.drain(..));
        let mut done: Vec<_> = done.collect();
        done.sort_by_key(|ramble| ramble.number);
        done
    }

    fn take(&mut self, ramble: Ramble<S::Fault>) -> Result<(), Stop<S::Fault>> {
        let most = self.course.options.limits.max_states;
        if most.is_some_and(|most| self.counts.generated >= most) {
            return Err(Stop::Limit(Limit::States));
        }
        self.counts.generated += ramble.generated;
        self.counts.depth = self.counts.depth.max(ramble.length);
        self.constrained |= ramble.constrained;
        let trace = ramble.end.map_err(|stop| *stop)?;
        self.behaviours.count += 1;
        self.behaviours.states += u64::from(ramble.length);
        self.behaviours.squares += u128::from(ramble.length).pow(2);
        if let (Some(listener), Some(trace)) = (&mut self.listener.behaviours, trace) {
            listener(ramble.number, &trace);
        }
        Ok(())
    }
}
