//! Simulation: real behaviours, and the same ones for any number of workers.

use std::collections::HashSet;

use tlcrs_engine::{Error, Limit, Listener, Liveness, Options, Outcome, Simulation, Stop, Trace, search, simulate};

use crate::liveness::{random_problem, violated_by};
use crate::toy::{Dice, Fault, Toy, WORKERS, action, on, random, stored};

fn run(toy: &Toy, question: Option<&Liveness>, seed: u64, options: &Options) -> (Outcome<Fault>, Vec<Trace>) {
    let simulation = Simulation { behaviours: Some(100), depth: 8, seed };
    let mut traces = Vec::new();
    let mut collect = |number, trace: &Trace| {
        assert_eq!(number, traces.len() as u64);
        traces.push(trace.clone());
    };
    let listener = Listener { behaviours: Some(&mut collect), ..Listener::default() };
    (simulate(toy, question, &simulation, options, listener), traces)
}

fn assert_is_path(toy: &Toy, trace: &Trace) {
    for (states, step) in trace.states.windows(2).zip(&trace.steps) {
        let node = &toy.nodes[states[0][0] as usize];
        let arcs = step.seed.map_or(&node.arcs[..], |seed| action(node, seed));
        assert_eq!(stored(arcs[step.ordinal as usize].to), states[1]);
    }
}

#[test]
fn a_seed_gives_the_same_real_behaviours_for_any_number_of_workers() {
    let mut stops = HashSet::new();
    for seed in 0..60 {
        let toy = random(&mut Dice(seed));
        let runs = WORKERS.map(|workers| run(&toy, None, seed, &on(workers)));
        assert!(runs.iter().all(|run| format!("{run:?}") == format!("{:?}", runs[0])), "seed {seed}");
        let (outcome, traces) = &runs[0];
        assert_eq!(outcome.behaviours.count, traces.len() as u64);
        for trace in traces {
            assert_is_path(&toy, trace);
            assert_eq!(trace.states.len(), 9);
            assert!(trace.states.iter().all(|state| !toy.nodes[state[0] as usize].bad));
        }
        let last = |trace: &Trace| trace.states.last().map(|state| state[0] as usize);
        match &outcome.stop {
            Stop::Fault { fault, trace, .. } => {
                assert_is_path(&toy, trace);
                if let Fault::Invariant(node) | Fault::Step(node) = fault {
                    assert_eq!(last(trace), Some(*node));
                }
            }
            Stop::Deadlock(trace) => {
                assert!(toy.nodes[last(trace).unwrap()].arcs.iter().all(|arc| arc.rejected));
            }
            Stop::Failed(Error::NoInitialState) => assert_eq!(outcome.counts.initial, 0),
            other => {
                assert!(matches!(other, Stop::Limit(Limit::Behaviours)) && traces.len() == 100)
            }
        }
        stops.insert(std::mem::discriminant(&outcome.stop));
    }
    assert!(stops.len() >= 3);
}

#[test]
fn behaviours_differ_and_limits_end_the_run() {
    let toy = Toy::of(50, |node| (1..5).map(|step| (node + step) % 50).collect());
    let (outcome, traces) = run(&toy, None, 1, &on(2));
    assert_eq!(outcome.counts.generated, 1 + 100 * 8 * 2);
    assert_eq!((outcome.behaviours.mean(), outcome.behaviours.variance()), (9.0, 0.0));
    assert!(traces.iter().map(|trace| &trace.states).collect::<HashSet<_>>().len() > 90);
    assert_ne!(run(&toy, None, 2, &on(2)).1, traces);

    let mut options = on(7);
    options.limits.max_states = Some(160);
    let (outcome, traces) = run(&toy, None, 1, &options);
    assert!(matches!(outcome.stop, Stop::Limit(Limit::States)) && traces.len() == 10);
    options.limits.interrupt = Some(std::sync::Arc::new(true.into()));
    assert!(matches!(run(&toy, None, 1, &options).0.stop, Stop::Interrupted));
}

#[test]
fn liveness_on_tiny_graphs_agrees_with_the_search() {
    let options = Options { check_deadlock: false, ..on(2) };
    for seed in 0..150 {
        let (toy, question) = random_problem(&mut Dice(seed));
        let expected = search(&toy, Some(&question), &options, Listener::default()).stop;
        match run(&toy, Some(&question), seed, &options).0.stop {
            Stop::Liveness { lasso, properties } => {
                assert_eq!(violated_by(&toy, &question, &lasso), properties, "seed {seed}");
            }
            _ => assert!(matches!(expected, Stop::Exhausted), "seed {seed}"),
        }
    }
}
