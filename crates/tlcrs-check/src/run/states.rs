//! Turns the engine's stored states into states that own their values.

use tlcrs_engine::{self as engine, Expansion, Fingerprint, Position, System, Worker};
use tlcrs_model::Model;
use tlcrs_profile::{NamedStep, Namer};
use tlcrs_system::Checker;

use super::{Graph, Hooks};
use crate::pluscal::Algorithm;
use crate::trace::InnermostAction;
use crate::{Action, Cycle, Location, State, Trace, Value};

const LONGEST_ARGUMENT: usize = 40;

type Variables = Vec<(String, Option<Value>)>;

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a, 'c> {
    pub checker: &'a Checker<'c>,
    model: &'a Model,
    show_view: bool,
    explain: bool,
    /// The PlusCal algorithm of the trace that is being explained.
    algorithm: Option<&'a Algorithm<'a>>,
}

impl<'a, 'c> Reader<'a, 'c> {
    pub fn new(checker: &'a Checker<'c>, model: &'a Model, hooks: &Hooks<'_>) -> Self {
        Self { checker, model, show_view: hooks.show_view, explain: hooks.explain, algorithm: None }
    }

    /// The same, naming steps by the processes and labels of this algorithm.
    pub fn with_algorithm(self, algorithm: Option<&'a Algorithm<'a>>) -> Self {
        Self { algorithm, ..self }
    }

    /// A counterexample as the user asked to see it, unless it has no states.
    pub fn trace(&self, trace: &engine::Trace) -> Option<Trace> {
        Reader { algorithm: self.find_algorithm(trace).as_ref(), ..*self }.counterexample(trace)
    }

    fn find_algorithm(&self, trace: &engine::Trace) -> Option<Algorithm<'a>> {
        let initial = trace.states.first().filter(|_| self.explain)?;
        Algorithm::find(self.model, &self.checker.state(initial))
    }

    fn counterexample(&self, trace: &engine::Trace) -> Option<Trace> {
        let stored: Vec<&[u64]> = trace.states.iter().map(Vec::as_slice).collect();
        let shown = |index| {
            let alias = self.checker.alias(&stored, &trace.steps, index);
            alias.unwrap_or_else(|| self.variables(stored[index]))
        };
        let mut shown = (!stored.is_empty()).then(|| self.path(trace, shown))?;
        if self.model.config.alias.is_some() || self.show_view && self.model.config.view.is_some() {
            shown.states.iter_mut().zip(&stored).for_each(|(state, own)| state.real = Some(self.checker.state(own)));
        }
        // The fields of an ALIAS are shown as the user has chosen them.
        if let Some(algorithm) = self.algorithm.filter(|_| self.model.config.alias.is_none()) {
            shown.states.iter_mut().for_each(|state| state.pluscal = algorithm.snapshot(&state.variables));
        }
        Some(shown)
    }

    /// A behaviour with its states as they are.
    pub fn behaviour(&self, trace: &engine::Trace) -> Trace {
        let plain = Self { explain: false, ..*self };
        plain.path(trace, |index| self.checker.state(&trace.states[index]))
    }

    pub fn lasso(&self, lasso: &engine::Lasso) -> Option<Trace> {
        let states = &lasso.trace.states;
        let algorithm = self.find_algorithm(&lasso.trace);
        let reader = Reader { algorithm: algorithm.as_ref(), ..*self };
        let mut trace = reader.counterexample(&lasso.trace)?;
        trace.cycle = Some(match lasso.back {
            None => Cycle::Stuttering,
            Some((to, step)) => {
                Cycle::Back { to, action: reader.step(&mut reader.namer(), states, [states.len() - 1, to], step) }
            }
        });
        Some(trace)
    }

    /// What names the steps of a trace, if that is explained.
    fn namer(&self) -> Option<Namer<'c>> {
        self.explain.then(|| Namer::new(self.checker))
    }

    fn path(&self, trace: &engine::Trace, variables: impl Fn(usize) -> Variables) -> Trace {
        let mut namer = self.namer();
        let state = |index: usize| State {
            action: (index.checked_sub(1))
                .and_then(|from| self.step(&mut namer, &trace.states, [from, index], trace.steps[from])),
            variables: variables(index),
            pluscal: None,
            real: None,
        };
        Trace { states: (0..trace.states.len()).map(state).collect(), cycle: None }
    }

    fn variables(&self, state: &[u64]) -> Variables {
        match self.show_view.then(|| self.checker.view(state)).flatten() {
            Some(view) => vec![("view".to_owned(), Some(view))],
            None => self.checker.state(state),
        }
    }

    /// The action of a step between two of `states`.
    fn step(
        &self,
        namer: &mut Option<Namer<'c>>,
        states: &[Vec<u64>],
        [from, to]: [usize; 2],
        step: engine::Step,
    ) -> Option<Action> {
        let level = from as u32 + 1;
        let (parent, child, ordinal) = (&states[from][..], &states[to][..], step.ordinal as usize);
        let label = match step.seed {
            None => self.checker.action(parent, level, ordinal)?,
            Some(seed) => (self.checker.simulated_action([parent, child], level, seed, ordinal))
                .or_else(|| self.checker.action(parent, level, self.ordinal_among_all(parent, level, child)?))?,
        };
        Some(self.named(match namer {
            Some(namer) => namer.step(label, [parent, child], level),
            None => NamedStep::from(label),
        }))
    }

    /// Finds `child` among all successors, for a simulated step that depends on more than its seed.
    fn ordinal_among_all(&self, parent: &[u64], level: u32, child: &[u64]) -> Option<usize> {
        let (mut worker, mut all) = (self.checker.worker(), Expansion::default());
        worker.set_replaying(true);
        worker.expand(parent, &Position { level, ..Position::default() }, &mut all);
        let child = self.checker.state(child);
        all.successors.iter().position(|successor| {
            let mut stored = Vec::new();
            worker.store(successor.handle, &mut stored);
            self.checker.state(&stored) == child
        })
    }

    /// A step's action as reports show it.
    pub fn named(&self, NamedStep { label, innermost, mut choices, .. }: NamedStep) -> Action {
        let step = self.algorithm.and_then(|algorithm| algorithm.step(&innermost).or_else(|| algorithm.step(&label)));
        let mut words = Vec::new();
        for (name, value) in innermost.arguments.iter().cloned() {
            let text = value.to_string();
            if text.len() <= LONGEST_ARGUMENT {
                words.push(text);
            } else {
                words.push(name.clone());
                choices.push((name, value));
            }
        }
        Action {
            name: label.name,
            arguments: label.arguments,
            location: Location::new(&self.model.sources, label.span),
            innermost: InnermostAction {
                call: if words.is_empty() {
                    innermost.name.clone()
                } else {
                    format!("{}({})", innermost.name, words.join(", "))
                },
                name: innermost.name,
                arguments: innermost.arguments,
                choices,
                step,
                source: Location::new(&self.model.sources, innermost.source),
            },
        }
    }
}

/// Shows a [`Graph`] what the engine observes.
pub(super) struct GraphReader<'a, 'c, 'g> {
    reader: Reader<'a, 'c>,
    graph: &'g mut dyn Graph,
    /// The state whose edges came last, and the action of each. One expansion names them all.
    expanded: Option<Fingerprint>,
    steps: Vec<NamedStep>,
    namer: Option<Namer<'c>>,
}

impl<'a, 'c, 'g> GraphReader<'a, 'c, 'g> {
    pub fn new(reader: Reader<'a, 'c>, graph: &'g mut dyn Graph) -> Self {
        Self { reader, graph, expanded: None, steps: Vec::new(), namer: None }
    }

    fn action(&mut self, edge: &engine::Edge<'_>) -> Option<Action> {
        if !self.graph.wants_actions() {
            return None;
        }
        if self.expanded.replace(edge.from) != Some(edge.from) {
            let checker = self.reader.checker;
            let namer = self.namer.get_or_insert_with(|| Namer::new(checker));
            self.steps = namer.successors(checker, edge.from_state, edge.level);
        }
        Some(self.reader.named(self.steps.get(edge.ordinal as usize)?.clone()))
    }
}

impl engine::Observer for GraphReader<'_, '_, '_> {
    fn state(&mut self, fingerprint: Fingerprint, state: &[u64], level: u32) {
        let read = || State { action: None, variables: self.reader.variables(state), pluscal: None, real: None };
        self.graph.state(fingerprint.0, &read, level);
    }

    fn edge(&mut self, edge: &engine::Edge<'_>) {
        if let Some(to) = edge.to {
            let action = self.action(edge);
            self.graph.edge(edge.from.0, to.0, action.as_ref());
        }
    }
}
