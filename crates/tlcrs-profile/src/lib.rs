//! Which operator makes each step of a search, which expressions it exercises, and why it is large.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! ```text
//! Checker ─Namer→ a step's innermost operator
//!         ─Profiler, watching each worker→ Coverage, Size
//! ```
//!
//! It runs an instrumented copy of the spec beside the search's own code, on the same interpreter. The
//! search never reads what the copy computes, so nothing here can change a verdict or a count of states.
#![forbid(unsafe_code)]

mod copy;
pub mod coverage;
mod profiler;
pub mod size;
mod steps;
mod syntax;

pub use profiler::{Detail, HostCounts, Profiler};
pub use steps::{Handler, NamedStep, Namer};
