//! Which operator makes each step of a search.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! It runs an instrumented copy of the spec beside the search's own code, on the same interpreter. The
//! search never reads what the copy computes, so nothing here can change a verdict or a count of states.
#![forbid(unsafe_code)]

mod copy;
mod steps;
mod syntax;

pub use steps::{Handler, NamedStep, Namer};
