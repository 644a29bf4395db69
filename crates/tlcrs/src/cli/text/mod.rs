//! The messages of a check as it runs.

pub mod activity;
mod report;
mod storage;

pub use report::{Contents, Phase, Report};
