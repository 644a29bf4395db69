//! One thread of the search: it generates successors, holds them as deltas, and stores new states.

mod actions;
mod audit;
mod fingerprints;
pub(crate) mod generator;
mod initial;
mod labels;
mod pending;
mod replay;
mod simulate;
pub(crate) mod thread;
mod walked_labels;
