//! Names a step more exactly than the search does. That splits the next-state relation once, and so
//! stops at `\E m \in msgs : OnVote(m) \/ OnAbort(m)`, where the set depends on the state.

pub(crate) mod dispatch;
mod namer;

pub use dispatch::Handler;
pub use namer::{NamedStep, Namer};
