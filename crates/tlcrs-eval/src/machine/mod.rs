//! The interpreter. `core.rs` has the machine, and each other file the operations of one kind.

mod binders;
mod calls;
pub(crate) mod core;
mod described;
mod edits;
mod enumerate;
mod failure;
pub(crate) mod filters;
mod fired;
mod functions;
mod gather;
mod host;
mod logic;
mod member;
pub(crate) mod memo;
pub(crate) mod next_state;
mod paths;
mod random;
mod run;
mod sets;
pub(crate) mod states;
mod target;
mod visits;
mod walk;
