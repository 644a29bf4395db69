//! Builds the document of a module.
//!
//! The tree says what comes next, and the cursor gives its spelling, so every token is written once
//! and in order. A comment that ends a line waits in the cursor until the next place where a line
//! may break, and makes it break there.

mod exprs;
mod modules;
mod operators;
mod units;
mod writer;

pub(crate) use modules::module;
