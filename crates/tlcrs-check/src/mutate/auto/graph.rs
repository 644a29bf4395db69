//! Compares a survivor's state graph with the unchanged spec's.

use std::collections::HashSet;
use std::sync::OnceLock;

use tlcrs_model::Model;

use crate::mutate::goals::restricted;
use crate::run::{self, Graph, Hooks};
use crate::{Action, Options, State};

/// The unchanged spec's graph, which is found when the first survivor needs it.
#[derive(Default)]
pub struct Steps(OnceLock<Option<Edges>>);

/// Steps, as pairs of fingerprints. Stuttering steps are left out, so `(s, s)` can mark an initial state.
#[derive(Default)]
struct Edges(HashSet<(u64, u64)>);

impl Steps {
    /// If either search is incomplete, the mutant counts as adding behaviour, so that it gets attention.
    pub fn compare(&self, original: &Model, mutant: &Model, options: &Options) -> Effect {
        match (self.0.get_or_init(|| edges(original, options)), edges(mutant, options)) {
            (Some(old), Some(new)) if new.0 == old.0 => Effect::Nothing,
            (Some(old), Some(new)) if new.0.is_subset(&old.0) => Effect::Removes,
            _ => Effect::Adds,
        }
    }
}

fn edges(model: &Model, options: &Options) -> Option<Edges> {
    let (model, options) = (restricted(model, &[]), options.clone());
    run::within(options.max_time, move || {
        let mut edges = Edges::default();
        let hooks = Hooks { graph: Some(&mut edges), ..Hooks::silent() };
        let outcome = run::check(&model, &options, &Default::default(), hooks);
        outcome.verdict.is_ok().then_some(edges)
    })?
}

impl Graph for Edges {
    fn wants_actions(&self) -> bool {
        false
    }

    fn state(&mut self, id: u64, _: &dyn Fn() -> State, level: u32) {
        if level == 1 {
            self.0.insert((id, id));
        }
    }

    fn edge(&mut self, from: u64, to: u64, _: Option<&Action>) {
        if from != to {
            self.0.insert((from, to));
        }
    }
}

/// How a survivor differs from the unchanged spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It has an initial state or a step that the spec has not.
    Adds,
    /// Its graph is the same, and its fairness is not.
    Fairness,
    /// It lacks some initial states or steps of the spec, and has no others.
    Removes,
    /// Its graph is the same.
    Nothing,
}
