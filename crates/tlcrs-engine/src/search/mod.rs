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
//! The order is thus that of one worker, wherever the rounds and chunks happen to begin. Between
//! rounds the storage may spill (`lookahead` keeps that cheap) and be saved (`saving`). On
//! several hosts, letters pass between the phases (`cluster`).

mod admission;
mod cluster;
mod commit;
mod exchange;
mod lane;
mod lookahead;
mod pace;
mod round;
mod saving;
mod tally;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::checkpoint::Stage;
use crate::crew::Crew;
use crate::initial::{Initial, Intake};
use crate::liveness::{Checker, Violation};
use crate::periodic::Periodic;
use crate::replay::Replay;
use crate::storage::{Setback, Storage};
use crate::{
    Behaviours, Counts, Error, Event, Limit, Limits, Listener, Liveness, Network, Options, Outcome, Shortage, Stop,
    System, Worker,
};
use cluster::Team;
use commit::Ledger;
use lane::Lane;
use pace::Pace;
use round::Rounds;
use saving::Schedule;
pub(crate) use tally::Tally;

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
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    search_in(None, system, liveness, options, listener)
}

/// Does one host's part of a search. Every host makes this call, with the same system and question,
/// and options that differ only in workers, memory, time, folders and intervals.
///
/// Host 0 gets the outcome of [`search`]. So do the others, except that a fault, a deadlock or a lasso
/// is [`Stop::Elsewhere`]. An observer sees the initial states only.
pub fn search_together<S: System>(
    network: &dyn Network,
    system: &S,
    liveness: Option<&Liveness>,
    options: &Options,
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    if system.observes_search() || options.periodic_interval.is_some() {
        return Outcome::new(Stop::Failed(Error::Indivisible), Counts::default());
    }
    search_in(Some(Team::new(network)), system, liveness, options, listener)
}

fn search_in<'s, S: System>(
    team: Option<Team<'s>>,
    system: &'s S,
    liveness: Option<&'s Liveness>,
    options: &'s Options,
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    let pace = Pace::new(options.workers_for(system), options.always_parallel, team.is_some());
    let storage = Storage::new(system, liveness, options, team.as_ref().map(|team| team.peers.seat));
    let crew = Crew::new(options.stack_size).always_parallel(options.always_parallel);
    let mut search = Search {
        rounds: Rounds::new(crew, pace, Lane::new(system, &storage), team),
        ledger: Ledger {
            system,
            options,
            listener,
            stage: Stage { next_check: FIRST_LIVENESS_CHECK, ..Stage::default() },
            violations: 0,
            reported: Instant::now(),
            storage,
        },
        checker: liveness.map(Checker::new),
        fair_behaviour_exists: None,
        began_constrained: false,
        recovered: None,
        schedule: Schedule::new(),
    };
    let started = match &options.checkpoints.recover {
        Some(folder) => search.recover(folder),
        None => search.begin(),
    };
    let started = started.and_then(|()| search.muster().map_err(|setback| setback.into_stop(&options.limits)));
    let stop = search.concur(started).err().unwrap_or_else(|| {
        // The time that it took to start does not count towards the first checkpoint.
        search.schedule = Schedule::new();
        let stop = search.run();
        search.save_at_end(stop)
    });
    search.outcome(stop)
}

struct Search<'s, 'l, S: System> {
    rounds: Rounds<'s, S>,
    ledger: Ledger<'s, 'l, S>,
    checker: Option<Checker<'s>>,
    fair_behaviour_exists: Option<bool>,
    /// Whether a constraint rejected a state before this run's first round.
    began_constrained: bool,
    /// The folder of the checkpoint that it went on from.
    recovered: Option<PathBuf>,
    schedule: Schedule,
}

impl<S: System> Search<'_, '_, S> {
    /// Whether this is host 0, or the only one.
    fn leads(&self) -> bool {
        self.rounds.team.as_ref().is_none_or(|team| team.peers.seat.leads())
    }

    /// Starts from the initial states.
    fn begin(&mut self) -> Result<(), Stop<S::Fault>> {
        // Every host makes them all, and they count once.
        if !self.leads() {
            self.rounds.lanes[0].worker().set_replaying(true);
        }
        let (ledger, lane) = (&mut self.ledger, &mut self.rounds.lanes[0]);
        let mut initial = Initial::default();
        let intake = Intake {
            system: ledger.system,
            options: ledger.options,
            listener: &mut ledger.listener,
            storage: Some((&mut ledger.storage, &mut self.rounds.crew)),
            found: &mut initial,
        };
        let started = intake.run(lane.worker());
        (ledger.stage.counts, ledger.violations) = (initial.counts, initial.violations);
        self.began_constrained = initial.constrained;
        lane.tally = initial.tally;
        started
    }

    fn run(&mut self) -> Stop<S::Fault> {
        let options = self.ledger.options;
        let searched = self.levels();
        let stop = match self.concur(searched) {
            Ok(()) => {
                return self.check_liveness(true, None).err().unwrap_or(Stop::Exhausted);
            }
            Err(stop) if options.liveness_at_end_only && !matches!(stop, Stop::Requested) => return stop,
            Err(stop) => stop,
        };
        let grace = match stop {
            Stop::Limit(Limit::Time) | Stop::Interrupted => Some(Instant::now() + GRACE),
            Stop::Limit(_) | Stop::Requested => None,
            _ => return stop,
        };
        match self.check_liveness(false, grace) {
            Err(found @ (Stop::Liveness { .. } | Stop::Elsewhere | Stop::Lost(_) | Stop::Failed(_))) => found,
            _ => stop,
        }
    }

    fn levels(&mut self) -> Result<(), Stop<S::Fault>> {
        let (mut spilled, mut periodic) = (false, Periodic::new());
        while self.ledger.stage.counts.queued > 0 {
            if self.ledger.system.asks_to_stop() {
                return Err(Stop::Requested);
            }
            if self.ledger.stage.expanded == self.ledger.stage.level_end {
                self.open_level()?;
            }
            self.rounds.run(&mut self.ledger)?;
            let (ledger, now) = (&mut self.ledger, Instant::now());
            if !spilled && ledger.storage.has_spilled() {
                spilled = true;
                ledger.listener.tell(Event::Spilling);
            }
            ledger.show_progress(now);
            periodic.poll(ledger.system, ledger.options, &ledger.stage.counts, &Behaviours::default())?;
            self.save_if_due(now)?;
        }
        Ok(())
    }

    fn open_level(&mut self) -> Result<(), Stop<S::Fault>> {
        let (options, stage) = (self.ledger.options, self.ledger.stage);
        if (options.limits.max_depth).is_some_and(|most| stage.level >= most) {
            return Err(Stop::Limit(Limit::Depth));
        }
        if stage.expanded >= stage.next_check && !options.liveness_at_end_only {
            match self.check_liveness(false, None) {
                // The rest of the search may still find a safety violation.
                Ok(()) | Err(Stop::Limit(Limit::Memory(Shortage::Cycles))) => {}
                Err(stop) => return Err(stop),
            }
            self.ledger.stage.next_check = stage.expanded * LIVENESS_GROWTH;
        }
        self.ledger.stage.out_degree = self.total()?.0.out_degree();
        self.ledger.stage.level += 1;
        self.ledger.stage.level_end = stage.counts.distinct;
        Ok(())
    }

    /// Looks for a lasso among the expanded states, until `grace` or else within the run's limits.
    fn check_liveness(&mut self, complete: bool, grace: Option<Instant>) -> Result<(), Stop<S::Fault>> {
        if self.checker.is_none() {
            return Ok(());
        }
        let checked = self.find_violation(complete, grace).and_then(|violation| {
            if let Some(team) = &self.rounds.team {
                return team.lasso(violation, &self.ledger);
            }
            // Under a view, a step leads to a class, so each state is rebuilt by its own first path.
            let mut replay = Replay::new(self.ledger.system, &self.ledger.storage);
            violation.map_or(Ok(()), |violation| Err(violation.into_stop(|node| replay.node(node))))
        });
        self.concur(checked)
    }

    /// Only the host that leads has the graph.
    fn find_violation(&mut self, complete: bool, grace: Option<Instant>) -> Result<Option<Violation>, Stop<S::Fault>> {
        let Some(checker) = self.checker.as_ref().filter(|_| self.leads()) else {
            return Ok(None);
        };
        let (ledger, crew) = (&mut self.ledger, &mut self.rounds.crew);
        let (options, counts) = (ledger.options, ledger.stage.counts);
        let limits = match grace {
            Some(_) => &Limits { deadline: grace, ..Limits::default() },
            None => &options.limits,
        };
        let stopped = |setback: Setback| setback.into_stop(limits);
        let memory = (ledger.storage.clear_for_check(ledger.system, crew, limits)).map_err(stopped)?;
        let graph = ledger.storage.graph.as_ref().expect("a question has a graph");
        (ledger.listener).tell(Event::LivenessStart { counts, complete });
        let ask_fairness = complete && options.check_fairness;
        let give_up = || Setback::poll(limits).is_err();
        let answer = checker.check(graph, ask_fairness, memory, crew, options, &give_up);
        ledger.listener.tell(Event::LivenessEnd);

        let violation = answer.violation.map_err(stopped)?;
        self.fair_behaviour_exists = answer.fair_behaviour_exists;
        Ok(violation)
    }

    fn is_constrained(&self) -> bool {
        let rejected = |lane: &Lane<S>| lane.first_constrained < self.ledger.stage.expanded;
        self.began_constrained || self.rounds.lanes.iter().any(rejected)
    }

    fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        (self.rounds.lanes.iter()).for_each(|lane| tally.add(&lane.tally));
        tally
    }

    /// The tally of all hosts, and whether a constraint has rejected a state on any.
    fn total(&self) -> Result<(Tally, bool), Stop<S::Fault>> {
        let (tally, constrained) = (self.tally(), self.is_constrained());
        match &self.rounds.team {
            Some(team) => {
                team.total(&tally, constrained).map_err(|setback| setback.into_stop(&self.ledger.options.limits))
            }
            None => Ok((tally, constrained)),
        }
    }

    fn outcome(self, stop: Stop<S::Fault>) -> Outcome<S::Fault> {
        let own = || (self.tally(), self.is_constrained());
        let (stop, (tally, constrained)) = match stop {
            Stop::Failed(_) | Stop::Lost(_) => (stop, own()),
            _ => match self.concur(self.total()) {
                Ok(total) => (stop, total),
                Err(later) => (later, own()),
            },
        };
        let mut outcome = Outcome::new(stop, self.ledger.stage.counts);
        outcome.violations = self.ledger.violations;
        outcome.constrained = constrained;
        outcome.workers_used = self.rounds.lanes.len();
        outcome.out_degree = self.ledger.stage.out_degree;
        if matches!(outcome.stop, Stop::Exhausted) {
            let options = self.ledger.options;
            outcome.out_degree = tally.out_degree();
            outcome.state_digest = tally.states;
            let saw_all_edges = options.digest_edges && self.recovered.is_none();
            outcome.edge_digest = saw_all_edges.then_some(tally.edges);
            outcome.fair_behaviour_exists = self.fair_behaviour_exists;
        }
        outcome
    }
}
