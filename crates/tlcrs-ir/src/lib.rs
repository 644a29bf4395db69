//! A model as plain data, what each part of it reads, and the passes that optimise it.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! ```text
//! Model ─scope→ Piece ─lower→ Expr ─passes→ Expr ─read_set→ ReadSet
//! ```
//!
//! It knows nothing of how a node is run: a pass that needs a value is handed an [`Evaluator`].
//! Its invariants:
//!
//! - An expression is immutable, and holds no pointer to any code.
//! - Every name is bound before it is read. [`validate`] checks that after each pass in a debug build.
//! - No pass changes a value, an error, or the number and order of an action's successors. The one
//!   exception is that an inlined call does not count towards the recursion limit.
//! - What a node reads is said in one place, `reads.rs`, and every cache's key follows from that.
#![forbid(unsafe_code)]

mod bags;
mod build;
mod cost;
mod expr;
mod increment;
mod lower;
mod native;
mod optimiser;
mod passes;
mod print;
mod read_set;
mod reads;
mod rewrite;
pub mod scope;
mod structure;
mod switches;
mod traits;
mod validate;
mod walk;

pub use bags::find_bags;
pub use build::Builder;
pub use expr::*;
pub use increment::Increment;
pub use lower::{Library, Lowering, Source, for_each_callee, reaches};
pub use native::{Arithmetic, Comparison, Native, Primitive};
pub use optimiser::{Optimiser, Usage};
pub use passes::constants::Evaluator;
pub use print::print;
pub use read_set::{ElementFilter, Growth, MOST_EDITS, Path, Projection, ReadSet};
pub use reads::variable_bit;
pub use structure::{Structure, Structures};
pub use switches::Optimisations;
pub use traits::Traits;
pub use validate::validate;
