//! Internal to tlcrs: parallel search, liveness and simulation.
//!
//! [`search()`] and [`simulate`] take a [`System`] and return an [`Outcome`]. The crate knows nothing
//! of TLA+: a state is a slice of words with a fingerprint, and a predicate is a numbered bit. It
//! prints nothing.
//!
//! Invariants:
//! - The number of workers changes no verdict, count, trace or event. Every result is the one that
//!   a single worker with a first-in, first-out queue would give. [`search_depth_first`] has a stack.
//! - Neither does the memory limit, unless it ends the run, nor a stop at a checkpoint, nor the
//!   number of hosts in [`search_together`].
//! - Only [`Stop::Exhausted`] can be a pass.
//! - A replayed trace is checked by fingerprint, and a lasso against its formula, before either is
//!   returned.
//! - `unsafe` is confined to `thread_pool`, `pages` and `intrinsics`.

mod checkpoint;
mod cluster;
mod depth_first;
mod encoding;
mod formula;
mod initial;
mod initial_parts;
mod inputs;
mod intrinsics;
mod listener;
mod liveness;
mod network;
mod options;
mod outcome;
mod pages;
mod random;
mod replay;
mod search;
mod share;
mod simulation;
mod statistics;
mod storage;
mod system;
mod thread_pool;
mod timers;

pub use checkpoint::format::{CHECKPOINT_FILE, PARTIAL_CHECKPOINT_FILE, Refusal};
pub use cluster::exchange::search_together;
pub use depth_first::search_depth_first;
pub use formula::*;
pub use inputs::Inputs;
pub use listener::*;
pub use liveness::verify::Word;
pub use network::*;
pub use options::*;
pub use outcome::*;
pub use search::local::search;
pub use share::{Share, Turn};
pub use simulation::simulator::simulate;
pub use system::*;
