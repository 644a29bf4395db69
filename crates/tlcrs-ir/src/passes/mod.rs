//! The passes, each a function from expressions to expressions. `optimiser.rs` runs them in order.

pub(crate) mod budget;
pub(crate) mod constants;
pub(crate) mod environment;
pub(crate) mod fold;
pub(crate) mod hoist;
pub(crate) mod inline;
pub(crate) mod loop_filter;
pub(crate) mod memo;
pub(crate) mod primes;
pub(crate) mod specialise;
pub(crate) mod unroll;
