//! The search against a queue and a set.

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use tlcrs_engine::{
    Counts, Edge, Error, Event, Fingerprint, Limit, Listener, Observer, Options, OutDegree, Outcome, Step, Stop, Trace,
    search,
};

use crate::toy::{Arc, Dice, Fault, Toy, WORKERS, arc, on, random, stored};

#[derive(Debug, PartialEq)]
pub enum End {
    Exhausted,
    Fault(Fault, Trace, bool),
    Deadlock(Trace),
    Limit(Limit),
}

#[derive(Debug, PartialEq)]
enum Sight {
    State(u64, u32),
    Edge(u64, u32, Option<Fingerprint>, bool),
}

/// All that a search lets its caller know on the way.
#[derive(Debug, Default, PartialEq)]
pub struct Log {
    counts: Counts,
    violations: Vec<End>,
    sights: Vec<Sight>,
}

impl Observer for Log {
    fn state(&mut self, _: Fingerprint, state: &[u64], level: u32) {
        self.sights.push(Sight::State(state[0], level));
    }

    fn edge(&mut self, edge: &Edge<'_>) {
        let from = edge.from_state[0];
        self.sights.push(Sight::Edge(from, edge.ordinal, edge.to, edge.new));
    }
}

struct Reference<'a> {
    toy: &'a Toy,
    options: &'a Options,
    log: Log,
    seen: HashSet<Fingerprint>,
    queue: VecDeque<Trace>,
    /// The counts at each expansion.
    positions: Vec<Counts>,
}

impl<'a> Reference<'a> {
    fn search(toy: &'a Toy, options: &'a Options) -> (End, Self) {
        let mut this = Self {
            toy,
            options,
            log: Log::default(),
            seen: HashSet::new(),
            queue: VecDeque::new(),
            positions: Vec::new(),
        };
        (this.run().err().unwrap_or(End::Exhausted), this)
    }

    fn run(&mut self) -> Result<(), End> {
        self.follow(&Trace::default(), &self.toy.initial)?;
        while let Some(trace) = self.queue.pop_front() {
            let level = trace.states.len() as u32;
            if self.options.limits.max_depth.is_some_and(|most| level > most) {
                return Err(End::Limit(Limit::Depth));
            }
            self.log.counts.queued -= 1;
            self.positions.push(self.log.counts);
            let arcs = &self.toy.nodes[trace.states.last().unwrap()[0] as usize].arcs;
            self.follow(&trace, arcs)?;
            if arcs.is_empty() && self.options.check_deadlock {
                return Err(End::Deadlock(trace));
            }
        }
        Ok(())
    }

    fn follow(&mut self, from: &Trace, arcs: &[Arc]) -> Result<(), End> {
        let (initial, level) = (from.states.is_empty(), from.states.len() as u32 + 1);
        for (ordinal, arc) in (0..).zip(arcs) {
            if arc.error {
                return Err(End::Fault(Fault::Error, from.clone(), initial));
            }
            let mut trace = from.clone();
            trace.states.push(stored(arc.to));
            let to = (!arc.rejected).then(|| self.toy.fingerprint(arc.to));
            let new = to.is_some_and(|to| self.seen.insert(to));
            if let Some(from) = from.states.last() {
                trace.steps.push(Step::nth(ordinal));
                self.log.sights.push(Sight::Edge(from[0], ordinal, to, new));
            }
            let counts = &mut self.log.counts;
            counts.generated += 1;
            if new {
                self.log.sights.push(Sight::State(arc.to as u64, level));
                counts.distinct += 1;
                counts.initial += u64::from(initial);
                counts.queued += u64::from(initial);
                counts.depth = level;
                self.queue.push_back(trace.clone());
            }
            let invariant = (new && self.toy.nodes[arc.to].bad).then_some(Fault::Invariant(arc.to));
            for fault in invariant.into_iter().chain(arc.bad.then_some(Fault::Step(arc.to))) {
                let end = End::Fault(fault, trace.clone(), initial);
                if !self.options.keep_going {
                    return Err(end);
                }
                self.log.violations.push(end);
            }
            counts.queued += u64::from(new && !initial);
            if self.options.limits.max_states.is_some_and(|most| counts.distinct > most) {
                return Err(End::Limit(Limit::States));
            }
        }
        Ok(())
    }
}

pub fn logged(toy: &Toy, options: &Options) -> (End, Log, String) {
    let (mut log, mut violations) = (Log::default(), Vec::new());
    let mut events = |event| {
        if let Event::Violation { fault, trace, initial } = event {
            violations.push(End::Fault(fault, trace, initial));
        }
    };
    let listener = Listener { events: Some(&mut events), observer: Some(&mut log), behaviours: None };
    let outcome = search(toy, None, options, listener);
    assert_eq!(outcome.violations, violations.len() as u64);
    (log.counts, log.violations) = (outcome.counts, violations);
    let whole = result_of(&outcome);
    let end = match outcome.stop {
        Stop::Exhausted => End::Exhausted,
        Stop::Fault { fault, trace, initial } => End::Fault(fault, trace, initial),
        Stop::Deadlock(trace) => End::Deadlock(trace),
        Stop::Limit(limit) => End::Limit(limit),
        other => panic!("{other:?}"),
    };
    (end, log, whole)
}

pub fn random_options(dice: &mut Dice, size: usize) -> Options {
    let mut options = on(1);
    options.digest_edges = true;
    options.keep_going = dice.one_in(2);
    options.check_deadlock = dice.one_in(2);
    options.limits.max_states = dice.one_in(4).then(|| dice.below(size) as u64);
    options.limits.max_depth = dice.one_in(6).then(|| dice.below(8) as u32);
    options
}

/// An outcome as text, less the one field that may depend on the number of workers.
pub fn result_of(outcome: &Outcome<Fault>) -> String {
    format!("{outcome:?}").replace(&format!("workers_used: {}", outcome.workers_used), "")
}

pub fn plain(toy: &Toy, options: &Options) -> Outcome<Fault> {
    search(toy, None, options, Listener::default())
}

#[test]
fn any_number_of_workers_agrees_with_the_reference() {
    let mut ends = HashSet::new();
    for seed in 0..200 {
        let dice = &mut Dice(seed);
        let toy = random(dice);
        let options = random_options(dice, toy.nodes.len());
        let (expected, reference) = Reference::search(&toy, &options);
        let outcomes = WORKERS.map(|workers| {
            let (end, log, whole) = logged(&toy, &Options { workers, ..options.clone() });
            assert_eq!(end, expected, "seed {seed}, {workers} workers");
            assert_eq!(log, reference.log, "seed {seed}, {workers} workers");
            whole
        });
        assert!(outcomes.iter().all(|whole| *whole == outcomes[0]), "seed {seed}");
        ends.insert(std::mem::discriminant(&expected));
    }
    assert_eq!(ends.len(), 4);
}

#[test]
fn a_system_that_observes_the_search_gets_exact_counts_and_no_replay() {
    for seed in 0..50 {
        let dice = &mut Dice(seed);
        let mut toy = random(dice);
        toy.positions = Some(Default::default());
        let mut options = random_options(dice, toy.nodes.len());
        options.workers = 7;
        let (expected, reference) = Reference::search(&toy, &options);
        let (end, log, _) = logged(&toy, &options);
        assert_eq!((end, &log), (expected, &reference.log), "seed {seed}");
        let positions = toy.positions.as_ref().unwrap().lock().unwrap();
        let counts: Vec<_> = positions.iter().map(|position| position.counts).collect();
        assert_eq!(counts, reference.positions, "seed {seed}");
    }
}

#[test]
fn a_long_chain_has_its_whole_trace() {
    let Stop::Deadlock(trace) = plain(&Toy::chain(100_000), &on(64)).stop else {
        panic!("the chain ends");
    };
    assert!(trace.states.into_iter().eq((0..100_000).map(stored)));
}

#[test]
fn wide_levels_take_many_rounds() {
    let size = 120_000;
    let mut toy = Toy::of(size, |node| (0..8).map(|k| (node * 8 + k) % size).collect());
    toy.nodes[size - 1].bad = true;
    for workers in WORKERS {
        let outcome = plain(&toy, &Options { always_parallel: false, ..on(workers) });
        assert_eq!(outcome.counts.distinct, size as u64);
        assert_eq!(outcome.counts.generated, size as u64 + 1);
        assert!(matches!(outcome.stop, Stop::Fault { trace, .. } if trace.states.len() == 7));
    }
}

#[test]
fn digests_ignore_order_duplicates_and_self_loops() {
    let digests = |targets: [&[usize]; 3], initial: &[usize]| {
        let mut toy = Toy::of(3, |node| targets[node].to_vec());
        toy.initial = initial.iter().copied().map(arc).collect();
        let outcome = plain(&toy, &Options { digest_edges: true, ..on(2) });
        (outcome.state_digest, outcome.edge_digest.unwrap())
    };
    let (states, edges) = digests([&[1, 2], &[2], &[0]], &[0]);
    assert_eq!(digests([&[2, 0, 1, 2], &[2], &[0]], &[0]), (states, edges));
    for other in [digests([&[1], &[2], &[0]], &[0]), digests([&[1, 2], &[2], &[0]], &[0, 1])] {
        assert!(other.0 == states && other.1 != edges);
    }
    assert_ne!(digests([&[1], &[0], &[0]], &[0]).0, states);
}

#[test]
fn out_degree_counts_new_states_and_a_constraint_is_noticed() {
    let mut toy = Toy::of(4, |node| [vec![1, 2, 2], vec![3], vec![3], vec![0]][node].clone());
    let outcome = plain(&toy, &on(2));
    let expected = OutDegree { average: 1, minimum: 0, maximum: 2, percentile_95: 2 };
    assert_eq!((outcome.out_degree, outcome.constrained), (expected, false));
    toy.nodes[3].arcs[0].rejected = true;
    assert!(plain(&toy, &on(2)).constrained);
}

#[test]
fn an_interrupt_or_a_deadline_leaves_the_search_incomplete() {
    let toy = Toy::chain(100);
    let flag = std::sync::Arc::new(AtomicBool::new(false));
    let mut options = on(2);
    options.progress_interval = Duration::ZERO;
    options.limits.interrupt = Some(flag.clone());
    let mut events = |event| {
        if matches!(event, Event::Progress { counts, .. } if counts.distinct == 10) {
            flag.store(true, std::sync::atomic::Ordering::Relaxed);
        }
    };
    let listener = Listener { events: Some(&mut events), ..Listener::default() };
    let outcome = search(&toy, None, &options, listener);
    assert!(matches!(outcome.stop, Stop::Interrupted));
    assert_eq!((outcome.counts.distinct, outcome.counts.queued), (10, 1));

    let mut options = on(2);
    options.limits.deadline = Some(Instant::now());
    assert!(matches!(plain(&toy, &options).stop, Stop::Limit(Limit::Time)));
}

#[test]
fn a_trace_that_does_not_replay_is_not_shown() {
    let toy = Toy { fickle: true, ..Toy::chain(5) };
    assert!(matches!(plain(&toy, &on(1)).stop, Stop::Failed(Error::Unrepeatable)));
}

#[test]
#[should_panic(expected = "index out of bounds")]
fn a_panic_in_a_worker_reaches_the_caller() {
    let toy = Toy::of(100, |node| if node == 0 { (1..100).collect() } else { vec![node + 1] });
    plain(&toy, &on(7));
}
