//! A model as a transition system: its actions, its invariants, and the caches that make them fast.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! ```text
//! Model ─split→ Program ─plan→ Plan ─worker, with its caches→ successors, for the engine
//! ```
//!
//! Its invariants:
//!
//! - No cache changes a result. Each file of `caches/` begins by saying why, and `worker/audit.rs`
//!   checks it against a plan that uses none.
//! - A cache holds only what succeeded. An error is always found by evaluating the spec.
//! - Successors come in TLC's order, duplicates included.
#![forbid(unsafe_code)]

mod caches;
mod checker;
mod compiled;
mod emit;
mod plan;
mod sample;
mod split;
mod step;
pub mod stepper;
mod symmetry;
mod usage;
mod watch;
mod work;
mod worker;

pub use checker::{Checker, Variables};
pub use sample::{Difference, Divergence, Reduction};
pub use split::actions::{Label, disjuncts};
pub use split::conjuncts::{Conjunct, Shape, conjuncts, operands, relation, specification};
pub use split::constants::constants_read;
pub use split::liveness::{changing, enabled};
pub use step::{ActionLabel, Step};
pub use usage::Usage;
pub use watch::{Expanded, Watch, Watches};
pub use worker::thread::Worker;
