//! The outcome of a check as text, JSON, JUnit, ITF and HTML. Nothing here searches, writes a file or
//! prints: a report is a string, or a series of messages to an [`Output`](text::Output).

#![forbid(unsafe_code)]

pub mod behaviours;
mod changes;
mod clip;
pub mod counterexample;
pub mod diagnostic;
pub mod explain;
pub mod github;
pub mod html;
pub mod itf;
pub mod json;
pub mod junit;
pub mod lcov;
pub mod mutation;
pub mod pages;
mod pluscal;
mod result;
mod schemas;
pub mod test;
pub mod text;
mod witness;

pub use result::{CheckResult, reason};
pub use schemas::schemas;
