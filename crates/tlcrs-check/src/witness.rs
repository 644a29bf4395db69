//! The answer to "can this happen?"

use crate::{Location, Trace};

/// The answer for one `--reach` expression or one `_POSSIBLE` predicate.
#[derive(Clone, Debug)]
pub struct Witness {
    /// The expression's text, or the predicate's name.
    pub name: String,
    /// Where it is written.
    pub location: Location,
    /// Whether a search for it was the whole run.
    pub is_asked: bool,
    /// Whether the config has a constraint, outside of which nothing counts.
    pub is_constrained: bool,
    /// What the search found.
    pub answer: Answer,
}

/// Whether a state or a step is possible.
#[derive(Clone, Debug)]
pub enum Answer {
    /// This behaviour ends with it. A search gives a shortest one.
    Reached(Box<Trace>),
    /// Every state was searched, and there is none.
    Unreachable,
    /// The search ended before that was known.
    Unknown,
}

impl Witness {
    /// The behaviour that shows it to be possible.
    pub fn trace(&self) -> Option<&Trace> {
        match &self.answer {
            Answer::Reached(trace) => Some(trace),
            Answer::Unreachable | Answer::Unknown => None,
        }
    }
}
