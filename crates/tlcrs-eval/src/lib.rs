//! Internal to tlcrs: the optimiser and interpreter of TLA+.

mod fault;
mod settings;

pub use fault::*;
pub use settings::*;
