//! Internal to tlcrs: parallel search, liveness and simulation.

mod formula;
mod system;

pub use formula::*;
pub use system::*;
