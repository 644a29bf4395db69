//! Checks a model, or evaluates a constant, in a process of its own.
//!
//! One evaluation can run for ever or take all memory, and nothing inside a process can stop it. So the
//! server starts its own program again, writes a [`Job`] to its stdin, and reads one answer from its stdout.

mod actions;
mod job;
mod process;
mod report;
mod worker;

pub use job::{Count, Job, Report, Status};
pub use process::{Launcher, Running};
pub use worker::work;
