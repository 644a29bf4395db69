//! A reference model checker, against which the tests compare tlcrs.
//!
//! It shares the parser and the resolved model with tlcrs, and nothing else. It is written to be
//! plainly right, not fast: values are owned trees, an argument is evaluated again at every use,
//! nothing is cached, and the search keeps whole states in an ordered map.
//!
//! | Module | Job |
//! |---|---|
//! | `source` | The texts of a model |
//! | `value`, `fault` | Values and their order; why an evaluation has no value |
//! | `term` | An expression with the meanings of its names |
//! | `evaluate`, `sets`, `library` | The value of a term |
//! | `steps` | The states that satisfy an action |
//! | `problem` | What a config asks for |
//! | `search` | Breadth-first search |
//! | `judge` | Whether an outcome of tlcrs is right |
//!
//! It has no liveness, no symmetry, and only the common operators of the standard modules. Where it
//! meets anything else it says so, and judges nothing.
#![forbid(unsafe_code)]

mod evaluate;
mod fault;
mod judge;
mod library;
mod problem;
mod products;
mod search;
mod sets;
mod source;
mod steps;
mod term;
mod value;

pub use fault::TOO_MUCH_WORK;
pub use judge::{Judgement, Reference};
pub use search::Limits;
pub use source::Source;

/// Runs `work` on a thread whose stack holds the deepest evaluation that the reference attempts.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, work);
        thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Whether one worker did all of a finished search that had a level of several states.
pub fn ran_serially(outcome: &tlcrs::Outcome) -> bool {
    let has_wide_level = outcome.verdict.is_ok() && outcome.counts.distinct > outcome.counts.depth.into();
    has_wide_level && outcome.workers_used() == 1
}

/// The message with which an audit has ended a run. It must not pass for an error that a test expects.
pub fn audit_failure(outcome: &tlcrs::Outcome) -> Option<&str> {
    let tlcrs::Verdict::Error(failure) = &outcome.verdict else { return None };
    failure.errors().iter().map(|error| &*error.message).find(|message| message.contains("The audit has found"))
}
