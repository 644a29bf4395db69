//! Compares a survivor's state graph with the unchanged spec's.

use std::sync::{Arc, OnceLock};

use tlcrs_model::Model;

use crate::mutate::goals::restricted;
use crate::run::departure::{self, Comparison, Edges};
use crate::{Options, Trace, run};

/// The unchanged spec's graph, which is found when the first survivor needs it.
#[derive(Default)]
pub struct Steps(OnceLock<Option<Arc<Edges>>>);

impl Steps {
    /// The effect, with a shortest behaviour that only one of the two has. If either search is
    /// incomplete, the mutant counts as adding behaviour, so that it gets attention.
    pub fn compare(&self, original: &Model, mutant: &Model, options: &Options) -> (Effect, Option<Trace>) {
        let whole = || match search(original, None, options) {
            Comparison::Within(edges) => Some(Arc::new(edges)),
            _ => None,
        };
        let Some(old) = self.0.get_or_init(whole) else {
            return (Effect::Adds, None);
        };
        match search(mutant, Some(old.clone()), options) {
            Comparison::Departs(witness) => (Effect::Adds, witness),
            Comparison::Unknown => (Effect::Adds, None),
            Comparison::Within(new) if new.len() == old.len() => (Effect::Nothing, None),
            Comparison::Within(new) => match search(original, Some(Arc::new(new)), options) {
                Comparison::Departs(lost) => (Effect::Removes, lost),
                _ => (Effect::Removes, None),
            },
        }
    }
}

fn search(model: &Model, known: Option<Arc<Edges>>, options: &Options) -> Comparison {
    let (mut model, options) = (restricted(model, &[]), options.clone());
    // A witness shows the variables that differ, which an ALIAS may hide.
    model.config.alias = None;
    let search = run::within(options.max_time, move || departure::compare(&model, known.as_deref(), &options));
    search.unwrap_or(Comparison::Unknown)
}

/// How a survivor differs from the unchanged spec. The most pressing comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
