//! The one interpreter of TLA+: it compiles the IR to closures and runs them.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! ```text
//! Piece ─Compiler→ Root ─Machine→ a value, or the next states of an action
//! ```
//!
//! It knows nothing of the search, nor of any cache that lasts from one state to another but its memos.
//! Its invariants:
//!
//! - Whatever cannot be evaluated is an error. No error is ever read as "false" or "disabled".
//! - Each node of the IR has one meaning. A specialised closure computes what the general one would.
//! - Code is immutable and shared. All that changes belongs to one worker's [`Interpreter`].

mod cache;
mod closures;
mod compiler;
mod fault;
mod field_index;
mod machine;
mod shape;
mod store;
mod unfold;
mod visit_log;

pub use cache::{Cache, CacheFigures, MISS, Statistics};
pub use compiler::Compiler;
pub use fault::{EvalError, Fault, Role, Subject};
pub use machine::core::{Context, Interpreter, Machine, Root, State};
pub use machine::filters::Filter;
pub use machine::next_state::NextState;
pub use machine::states::is_same;
pub use store::Store;
pub use visit_log::{Site, Sites, Tally, Visit, VisitLog};
