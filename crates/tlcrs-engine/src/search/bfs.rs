//! The loop of the search: the initial states, then level after level, then the check of liveness.

use std::time::{Duration, Instant};

use crate::formula::Liveness;
use crate::initial::{Initial, InitialSink};
use crate::listener::{Event, Listener};
use crate::liveness::checker::{LivenessChecker, Violation};
use crate::options::{Limits, Options};
use crate::outcome::{Limit, Outcome, Shortage, Stop};
use crate::replay::Replay;
use crate::search::context::Search;
use crate::search::exchange::Exchange;
use crate::search::lookahead::Lookahead;
use crate::search::round::run_round;
use crate::search::saving::{Checkpointer, recover};
use crate::search::sizing::RoundSizer;
use crate::search::state::SearchState;
use crate::search::workers::Workers;
use crate::statistics::Progress;
use crate::storage::store::Storage;
use crate::system::{Behaviours, System, Worker};
use crate::thread_pool::ThreadPool;
use crate::timers::Timers;

/// Liveness is first checked at this many states, so that a smaller model shows its safety
/// violations first, and again each time they have grown by the factor.
const FIRST_LIVENESS_CHECK: u64 = 250_000;
const LIVENESS_GROWTH: u64 = 8;
/// How long the last liveness check may take when time is already up.
const GRACE: Duration = Duration::from_secs(1);

/// Does this host's part of a search.
pub(crate) fn breadth_first<S: System, E: Exchange<S>>(
    exchange: E,
    system: &S,
    liveness: Option<&Liveness>,
    options: &Options,
    listener: Listener<'_, S::Fault>,
) -> Outcome<S::Fault> {
    let storage = Storage::new(system, liveness, options, exchange.partition());
    let progress = Progress { next_check: FIRST_LIVENESS_CHECK, ..Progress::default() };
    let state = SearchState { system, options, listener, progress, violations: 0, storage, timers: Timers::new() };
    let pool = ThreadPool::new(options.stack_size).always_parallel(options.always_parallel);
    let sizer = RoundSizer::new(options.workers_for(system), options.always_parallel, E::ROUND_FACTOR);
    let mut bfs = BreadthFirst {
        search: Search { workers: Workers::new(pool, sizer, &state), state, exchange },
        checker: liveness.map(LivenessChecker::new),
        fair_behaviour_exists: None,
        recovered: false,
    };
    let started = bfs.start();
    let stop = bfs.search.agree(started).err().unwrap_or_else(|| {
        let mut checkpointer = Checkpointer::new();
        let stop = bfs.run(&mut checkpointer);
        let saved = checkpointer.save_at_end(&mut bfs.search, &stop);
        bfs.search.agree(saved).err().unwrap_or(stop)
    });
    bfs.outcome(stop)
}

struct BreadthFirst<'s, 'l, S: System, E: Exchange<S>> {
    search: Search<'s, 'l, S, E>,
    checker: Option<LivenessChecker<'s>>,
    fair_behaviour_exists: Option<bool>,
    /// Whether it began at a checkpoint.
    recovered: bool,
}

impl<S: System, E: Exchange<S>> BreadthFirst<'_, '_, S, E> {
    /// Starts from a checkpoint, or else from the initial states.
    fn start(&mut self) -> Result<(), Stop<S::Fault>> {
        let SearchState { system, options, .. } = self.search.state;
        if let Some(root) = &options.checkpoints.recover {
            self.recovered = recover(&mut self.search, root)?;
        }
        if self.recovered {
            return Ok(());
        }
        let Search { workers, state, exchange } = &mut self.search;
        // Every host generates all the initial states, and only host 0 counts them in its statistics.
        let (worker, leads) = (&mut workers.all[0], state.storage.partition.rank.leads());
        worker.generator().set_replaying(!leads);
        let (mut initial, storage) = (Initial::default(), Some((&mut state.storage, &mut workers.pool)));
        let sink = InitialSink { system, options, listener: &mut state.listener, storage, found: &mut initial };
        let started = sink.run(worker.generator());
        (state.progress.counts, state.violations) = (initial.counts, initial.violations);
        state.storage.partition.keys = initial.counts.initial;
        let digest = initial.statistics.states;
        if leads {
            worker.statistics = initial.statistics;
        }
        started?;
        Ok(exchange.handshake(state, digest)?)
    }

    fn run(&mut self, checkpointer: &mut Checkpointer) -> Stop<S::Fault> {
        let at_end_only = self.search.state.options.liveness_at_end_only;
        let searched = self.levels(checkpointer);
        let stop = match self.search.agree(searched) {
            Ok(()) => return self.check_liveness(true, None).err().unwrap_or(Stop::Exhausted),
            Err(stop) if at_end_only && !matches!(stop, Stop::Requested) => return stop,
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

    fn levels(&mut self, checkpointer: &mut Checkpointer) -> Result<(), Stop<S::Fault>> {
        let (mut spilled, mut lookahead) = (false, Lookahead::default());
        self.search.state.timers.restart_checks();
        while self.search.state.progress.counts.queued > 0 {
            if self.search.state.system.asks_to_stop() {
                return Err(Stop::Requested);
            }
            if self.search.state.progress.expanded == self.search.state.progress.level_end {
                self.begin_level()?;
            }
            run_round(&mut self.search, &mut lookahead)?;
            let (state, now) = (&mut self.search.state, Instant::now());
            if !spilled && state.storage.has_spilled() {
                spilled = true;
                state.listener.tell(Event::Spilling);
            }
            state.show_progress(now);
            state.timers.check(state.system, state.options, &state.progress.counts, &Behaviours::default())?;
            checkpointer.save_if_due(&mut self.search, now)?;
        }
        Ok(())
    }

    fn begin_level(&mut self) -> Result<(), Stop<S::Fault>> {
        let SearchState { options, mut progress, .. } = self.search.state;
        if options.limits.max_depth.is_some_and(|most| progress.level >= most) {
            return Err(Stop::Limit(Limit::Depth));
        }
        if progress.expanded >= progress.next_check && !options.liveness_at_end_only {
            match self.check_liveness(false, None) {
                // The rest of the search may still find a safety violation.
                Ok(()) | Err(Stop::Limit(Limit::Memory(Shortage::Cycles))) => {}
                Err(stop) => return Err(stop),
            }
            progress.next_check = progress.expanded * LIVENESS_GROWTH;
        }
        progress.out_degree = self.search.exchange.sum(self.search.statistics())?.out_degree();
        (progress.level, progress.level_end) = (progress.level + 1, progress.counts.distinct);
        self.search.state.progress = progress;
        Ok(())
    }

    /// Looks for a lasso among the expanded states, until `grace` or else within the run's limits.
    fn check_liveness(&mut self, complete: bool, grace: Option<Instant>) -> Result<(), Stop<S::Fault>> {
        if self.checker.is_none() {
            return Ok(());
        }
        let checked = self.find_violation(complete, grace).and_then(|violation| self.report_lasso(violation));
        self.search.agree(checked)
    }

    /// Only host 0 has the graph, and so can find one.
    fn find_violation(&mut self, complete: bool, grace: Option<Instant>) -> Result<Option<Violation>, Stop<S::Fault>> {
        let (state, pool) = (&mut self.search.state, &mut self.search.workers.pool);
        let Some(checker) = self.checker.as_ref().filter(|_| state.storage.partition.rank.leads()) else {
            return Ok(None);
        };
        let options = state.options;
        let limits = match grace {
            Some(_) => &Limits { deadline: grace, ..Limits::default() },
            None => &options.limits,
        };
        let memory = state.storage.clear_for_check(state.system, pool, limits)?;
        let graph = state.storage.graph.as_ref().expect("a question has a graph");
        state.listener.tell(Event::LivenessStart { counts: state.progress.counts, complete });
        let answer = checker.check(graph, complete && options.check_fairness, memory, pool, options, limits);
        state.listener.tell(Event::LivenessEnd);
        let violation = answer.violation?;
        self.fair_behaviour_exists = answer.fair_behaviour_exists;
        Ok(violation)
    }

    /// Ends the search if host 0 has found a violation of liveness.
    fn report_lasso(&self, violation: Option<Violation>) -> Result<(), Stop<S::Fault>> {
        let Search { state, exchange, .. } = &self.search;
        let nodes = violation.iter().flat_map(Violation::nodes).map(u64::from);
        let nodes = exchange.all_gather(nodes.collect())?.swap_remove(0);
        if nodes.is_empty() {
            return Ok(());
        }
        // Under a view, a step leads to a class of states, so each is rebuilt by its own first path.
        let mut replay = Replay::new(state.system, &state.storage, exchange.ancestry(&state.storage, nodes.clone())?);
        if let Some(violation) = violation {
            return Err(violation.into_stop(|node| replay.node(node)));
        }
        // The other hosts check the states whose keys they own.
        nodes.into_iter().try_for_each(|node| replay.node(node as u32).map(drop)).map_err(Stop::Failed)?;
        Err(Stop::Elsewhere)
    }

    fn outcome(self, stop: Stop<S::Fault>) -> Outcome<S::Fault> {
        let (search, state) = (&self.search, &self.search.state);
        let (stop, statistics) = match stop {
            Stop::Failed(_) | Stop::Lost(_) => (stop, search.statistics()),
            _ => match search.agree(search.exchange.sum(search.statistics())) {
                Ok(sum) => (stop, sum),
                Err(later) => (later, search.statistics()),
            },
        };
        let mut outcome = Outcome::new(stop, state.progress.counts);
        outcome.violations = state.violations;
        outcome.constrained = statistics.constrained;
        outcome.workers_used = search.workers.all.len();
        outcome.out_degree = state.progress.out_degree;
        if matches!(outcome.stop, Stop::Exhausted) {
            outcome.out_degree = statistics.out_degree();
            outcome.state_digest = statistics.states;
            outcome.edge_digest = (state.options.digest_edges && !self.recovered).then_some(statistics.edges);
            outcome.fair_behaviour_exists = self.fair_behaviour_exists;
        }
        outcome
    }
}
