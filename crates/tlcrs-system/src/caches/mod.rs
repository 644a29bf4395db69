//! What one worker remembers from state to state. Each is a [`Cache`](tlcrs_eval::Cache) under keys that
//! `keys.rs` works out.

mod change;
pub(crate) mod constraints;
mod elements;
mod entries;
pub(crate) mod guards;
pub(crate) mod invariants;
pub(crate) mod keys;
pub(crate) mod loop_keys;
pub(crate) mod orbits;
pub(crate) mod safe_steps;
pub(crate) mod successors;
pub(crate) mod transitions;
