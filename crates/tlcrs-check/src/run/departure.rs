//! Finds a shortest behaviour of a model that leaves the state graph of another.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use tlcrs_engine::{self as engine, Expansion, Fingerprint, Listener, Position, Stop, System, Worker};
use tlcrs_eval::Store;
use tlcrs_model::Model;
use tlcrs_system::Checker;

use super::Hooks;
use super::states::Reader;
use crate::{Options, Trace};

/// Steps, as pairs of fingerprints. Stuttering steps are left out, so `(s, s)` can mark an initial state.
pub type Edges = HashSet<(u64, u64)>;

/// How a search ended that was held against a graph.
pub enum Comparison {
    /// It was complete, and these are its steps, all of which the graph has.
    Within(Edges),
    /// The last step of this behaviour, or its only state, is the first that the graph lacks.
    Departs(Option<Trace>),
    /// It met an error or a limit.
    Unknown,
}

/// Searches a model, which should check nothing, until it leaves `known`.
pub fn compare(model: &Model, known: Option<&Edges>, options: &Options) -> Comparison {
    let found = Arc::new(AtomicBool::new(false));
    let options = Options { interrupt: Some(found.clone()), ..options.clone() };
    let (settings, store) = (super::settings(model, &options), Store::default());
    let hooks = Hooks { explain: true, ..Hooks::silent() };
    let Ok(checker) = Checker::new(model, &settings, &store, hooks.print) else {
        return Comparison::Unknown;
    };
    // An ASSUME may set a register that the behaviour reads.
    if checker.check_assumptions().is_err() {
        return Comparison::Unknown;
    }
    let mut recorder = Recorder { known, found, ..Recorder::default() };
    let engine_options = super::search::engine_options(model, &options, &settings, Instant::now(), &hooks);
    let listener = Listener { observer: Some(&mut recorder), ..Listener::default() };
    let outcome = engine::search(&checker, None, &engine_options, listener);
    match (recorder.departure, outcome.stop) {
        (Some(last), _) => {
            let trace = recorder.trace(&checker, last);
            Comparison::Departs(trace.and_then(|trace| Reader::new(&checker, model, &hooks).trace(&trace)))
        }
        (None, Stop::Exhausted) => Comparison::Within(recorder.edges),
        (None, _) => Comparison::Unknown,
    }
}

/// How a state was first reached.
#[derive(Clone, Copy)]
enum Link {
    /// An index into [`Recorder::initial`].
    Initial(usize),
    /// The parent, and the step's place among its successors.
    Step(u64, u32),
}

#[derive(Default)]
struct Recorder<'a> {
    known: Option<&'a Edges>,
    /// Ends the search.
    found: Arc<AtomicBool>,
    edges: Edges,
    initial: Vec<Vec<u64>>,
    links: HashMap<u64, Link>,
    departure: Option<Link>,
}

impl Recorder<'_> {
    fn add(&mut self, edge: (u64, u64), link: Link) {
        self.edges.insert(edge);
        let Some(known) = self.known else { return };
        self.links.entry(edge.1).or_insert(link);
        if self.departure.is_none() && !known.contains(&edge) {
            self.departure = Some(link);
            self.found.store(true, Ordering::Relaxed);
        }
    }

    /// Takes the steps again, since under a symmetry or a view the last may lead to a state that was not kept.
    fn trace(&self, checker: &Checker<'_>, mut link: Link) -> Option<engine::Trace> {
        let mut trace = engine::Trace::default();
        loop {
            match link {
                Link::Initial(index) => break trace.states.push(self.initial[index].clone()),
                Link::Step(parent, ordinal) => {
                    trace.steps.push(engine::Step::nth(ordinal));
                    link = *self.links.get(&parent)?;
                }
            }
        }
        trace.steps.reverse();
        let mut worker = checker.worker();
        worker.set_replaying(true);
        for (step, level) in trace.steps.iter().zip(1..) {
            let (mut all, mut state) = (Expansion::default(), Vec::new());
            worker.clear();
            worker.expand(trace.states.last()?, &Position { level, ..Position::default() }, &mut all);
            worker.store(all.successors.get(step.ordinal as usize)?.handle, &mut state);
            trace.states.push(state);
        }
        Some(trace)
    }
}

impl engine::Observer for Recorder<'_> {
    fn state(&mut self, Fingerprint(id): Fingerprint, state: &[u64], level: u32) {
        if level == 1 {
            self.add((id, id), Link::Initial(self.initial.len()));
            self.initial.push(state.to_vec());
        }
    }

    fn edge(&mut self, edge: &engine::Edge<'_>) {
        if let Some(to) = edge.to.filter(|&to| to != edge.from) {
            self.add((edge.from.0, to.0), Link::Step(edge.from.0, edge.ordinal));
        }
    }
}
