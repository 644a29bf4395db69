//! What a run found, in the terms of the PlusCal algorithm that it checked.
//!
//! The search knows only the translation. These modules read its states, steps and explanations
//! through the algorithm's outline and source map, and change no verdict.

mod deadlock;
mod labels;
mod processes;

pub(crate) use deadlock::explain_deadlock;
pub use labels::Label;
pub(crate) use labels::{head, is_generated, label_at, never_enabled, statement_at};
pub(crate) use processes::Algorithm;
pub use processes::{Frame, Process, Snapshot, Step};
