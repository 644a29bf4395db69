//! The optimiser and the one interpreter of TLA+: a model goes in, a transition system comes out.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! ```text
//! Model ─split→ Init, actions, properties ─lower→ code ─machine→ values ─worker→ successors
//! ```
//!
//! It knows nothing of threads or of output. Its invariants:
//!
//! - Whatever cannot be evaluated is an error. No error is ever read as "false" or "disabled".
//! - [`Settings::optimise`] changes no value, error, count or order of successors.
//! - Code is immutable and shared. All that changes belongs to one worker.

mod checker;
mod code;
mod context;
mod explain;
mod facts;
mod fault;
mod library;
mod lower;
mod machine;
mod plan;
mod settings;
mod split;
mod symmetry;
mod table;
mod worker;

pub use checker::{Checker, Variables};
pub use context::{Printer, Store};
pub use explain::{Point, Question, Section, Term, Topic};
pub use fault::*;
pub use settings::*;
pub use worker::{Usage, Worker};
