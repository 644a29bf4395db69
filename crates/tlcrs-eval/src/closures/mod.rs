//! Compiles an expression to a closure for each node.

mod binding;
mod nodes;
mod operators;
mod paths;
mod scope;
mod specialised;
mod traced;

pub(crate) use scope::{Linker, compile};
