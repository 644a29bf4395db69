//! The messages of a check as it runs.

mod reporter;
mod storage;
pub mod tables;

pub use reporter::{Contents, Phase, Reporter};
