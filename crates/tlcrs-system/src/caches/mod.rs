//! What one worker remembers from state to state. Each is a [`Cache`](tlcrs_eval::Cache) under keys that
//! `keys.rs` works out.
//!
//! To follow a key from the start, read `read_set.rs` of `tlcrs-ir` (the parts of a state that a formula
//! reads), `plan/layout.rs` (a *term*, or hash, for each such part), and then the cache's own file.

mod bags;
mod change;
pub(crate) mod constraints;
mod elements;
mod entries;
pub(crate) mod guards;
pub(crate) mod images;
pub(crate) mod increments;
pub(crate) mod invariants;
pub(crate) mod keys;
pub(crate) mod loop_keys;
pub(crate) mod orbits;
pub(crate) mod rejected;
pub(crate) mod safe_steps;
pub(crate) mod successors;
pub(crate) mod transitions;
mod vectors;
