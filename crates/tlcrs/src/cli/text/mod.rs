//! The messages of a check as it runs.

mod report;
mod storage;
pub mod tables;

pub use report::{Contents, Phase, Report};
