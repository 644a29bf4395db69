//! Random simulation.
//!
//! Behaviour `i` depends on the seed and `i` alone. The workers make them in batches, whose results
//! are taken in order, so the number of workers changes nothing.

pub(crate) mod simulator;
mod walker;
