//! Breadth-first search.
//!
//! A level is searched in rounds of a few thousand successors for each worker. A round has three
//! parallel phases and a short serial one:
//!
//! 1. *Expand.* Each lane takes chunks of the round's states, generates their successors, drops
//!    those that the seen-set already holds and routes the rest by fingerprint.
//! 2. *Insert.* The owner of each shard inserts its candidates in the order of their parents.
//! 3. *Admit.* Each lane builds and checks its successors that proved new.
//! 4. *Commit.* The chunks' results join the queue in order, up to the first that ends the search.
//!
//! The order is thus that of one worker, wherever the rounds and chunks happen to begin.

mod admission;
mod commit;
mod exchange;
mod lane;
mod pace;
mod round;
mod tally;

use std::time::{Duration, Instant};

use crate::crew::Crew;
use crate::initial::{Initial, Intake};
use crate::liveness::{Checker, Graph, Unanswered};
use crate::queue::Queue;
use crate::seen::Seen;
use crate::trail::{Replay, Trail};
use crate::{Behaviours, Error, Event, Limit, Listener, Liveness, Options, Outcome, Stop, System};
use commit::Ledger;
use lane::Lane;
use pace::Pace;
use round::Rounds;
use tally::Tally;

/// Liveness is first checked at this many states, so that a smaller model shows its safety
/// violations first, and again each time they have grown by the factor.
const FIRST_LIVENESS_CHECK: u64 = 250_000;
const LIVENESS_GROWTH: u64 = 8;
/// How long the last liveness check may take when time is already up.
const GRACE: Duration = Duration::from_secs(1);

/// Searches all reachable states, breadth first. With a liveness question, the system's workers
/// must label what they expand.
pub fn search<S: System>(
    system: &S,
    liveness: Option<&Liveness>,
    options: &Options,
    mut listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    let workers = options.workers_for(system);
    let mut seen = Seen::new(workers, liveness.is_some());
    let mut worker = system.worker();
    let mut initial = Initial::default();
    let intake = Intake {
        system,
        options,
        listener: &mut listener,
        seen: Some(&mut seen),
        found: &mut initial,
    };
    let started = intake.run(&mut worker);

    let mut lane = Lane::new(system, Some(worker));
    for index in 0..initial.states.len() {
        lane.tally.initial_state(initial.states.get(index).0);
    }
    let pace = Pace::new(workers, options.always_parallel);
    let mut search = Search {
        rounds: Rounds::new(Crew::new(options.stack_size), seen, pace, lane),
        ledger: Ledger {
            system,
            options,
            listener,
            counts: initial.counts,
            violations: initial.violations,
            expanded: 0,
            level: 0,
            queue: Queue::default(),
            trail: Trail::new(initial.counts.initial),
            graph: liveness.map(|question| Graph::new(question, initial.counts.initial)),
        },
        checker: liveness.map(Checker::new),
        fair_behaviour_exists: None,
    };
    search.ledger.queue.push(0, initial.states);
    let stop = match started {
        Ok(()) => search.run(),
        Err(stop) => stop,
    };
    search.outcome(stop, initial.constrained)
}

struct Search<'s, 'l, S: System> {
    rounds: Rounds<'s, S>,
    ledger: Ledger<'s, 'l, S>,
    checker: Option<Checker<'s>>,
    fair_behaviour_exists: Option<bool>,
}

impl<S: System> Search<'_, '_, S> {
    fn run(&mut self) -> Stop<S::Fault> {
        let options = self.ledger.options;
        let stop = match self.levels() {
            Ok(()) => {
                return self
                    .check_liveness(true, None)
                    .err()
                    .unwrap_or(Stop::Exhausted);
            }
            Err(stop) if options.liveness_at_end_only => return stop,
            Err(stop) => stop,
        };
        let grace = match stop {
            Stop::Limit(Limit::Time) | Stop::Interrupted => Some(Instant::now() + GRACE),
            Stop::Limit(_) => None,
            _ => return stop,
        };
        match self.check_liveness(false, grace) {
            Err(found @ (Stop::Liveness { .. } | Stop::Failed(_))) => found,
            _ => stop,
        }
    }

    fn levels(&mut self) -> Result<(), Stop<S::Fault>> {
        let options = self.ledger.options;
        let mut reported = Instant::now();
        let mut next_check = FIRST_LIVENESS_CHECK;
        while self.ledger.counts.queued > 0 {
            self.ledger.level += 1;
            if (options.limits.max_depth).is_some_and(|most| self.ledger.level > most) {
                return Err(Stop::Limit(Limit::Depth));
            }
            if self.ledger.expanded >= next_check && !options.liveness_at_end_only {
                next_check = self.ledger.expanded * LIVENESS_GROWTH;
                self.check_liveness(false, None)?;
            }
            let level_end = self.ledger.counts.distinct;
            while self.ledger.expanded < level_end {
                self.rounds.run(&mut self.ledger, level_end)?;
                if reported.elapsed() >= options.progress_interval {
                    reported = Instant::now();
                    self.ledger.listener.tell(Event::Progress {
                        counts: self.ledger.counts,
                        behaviours: Behaviours::default(),
                    });
                }
            }
        }
        Ok(())
    }

    /// Looks for a lasso among the expanded states, until `grace` or else within the run's limits.
    fn check_liveness(
        &mut self,
        complete: bool,
        grace: Option<Instant>,
    ) -> Result<(), Stop<S::Fault>> {
        let ledger = &mut self.ledger;
        let (Some(checker), Some(graph)) = (&self.checker, &ledger.graph) else {
            return Ok(());
        };
        let (options, counts) = (ledger.options, ledger.counts);
        let give_up = || match grace {
            Some(end) => Instant::now() >= end,
            None => options.limits.expired::<()>().is_some(),
        };
        (ledger.listener).tell(Event::LivenessStart { counts, complete });
        let ask_fairness = complete && options.check_fairness;
        let crew = &mut self.rounds.crew;
        let answer = checker.check(graph, ask_fairness, crew, options, &give_up);
        ledger.listener.tell(Event::LivenessEnd);

        let violation = match answer.violation {
            Ok(Some(violation)) => violation,
            Ok(None) => {
                self.fair_behaviour_exists = answer.fair_behaviour_exists;
                return Ok(());
            }
            Err(Unanswered::GaveUp) => {
                return Err(options.limits.expired().unwrap_or(Stop::Interrupted));
            }
            Err(Unanswered::Failed(error)) => return Err(Stop::Failed(error)),
        };
        // Under a view, a step leads to a class, so each state is rebuilt by its own first path.
        let mut replay = Replay::new(ledger.system, &ledger.trail, &ledger.queue);
        Err(violation.into_stop(|node| {
            let (fingerprint, state) = replay.state(node.into())?;
            let number = self.rounds.seen.shard(fingerprint).number(fingerprint);
            (number == Some(node))
                .then_some(state)
                .ok_or(Error::Unrepeatable)
        }))
    }

    fn outcome(self, stop: Stop<S::Fault>, constrained: bool) -> Outcome<S::Fault> {
        let (ledger, lanes) = (&self.ledger, &self.rounds.lanes);
        let mut outcome = Outcome::new(stop, ledger.counts);
        outcome.violations = ledger.violations;
        outcome.constrained =
            constrained || (lanes.iter()).any(|lane| lane.first_constrained < ledger.expanded);
        if matches!(outcome.stop, Stop::Exhausted) {
            let mut tally = Tally::default();
            lanes.iter().for_each(|lane| tally.add(&lane.tally));
            outcome.out_degree = tally.out_degree();
            outcome.state_digest = tally.states;
            outcome.edge_digest = ledger.options.digest_edges.then_some(tally.edges);
            outcome.fair_behaviour_exists = self.fair_behaviour_exists;
        }
        outcome
    }
}
