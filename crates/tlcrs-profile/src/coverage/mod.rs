//! How often each guard, disjunct and arm was evaluated, and with which result.

pub(crate) mod counter;
mod parts;
pub(crate) mod program;
mod report;

pub use report::{Coverage, Formula, Kind, Part, Purpose, Steps};
