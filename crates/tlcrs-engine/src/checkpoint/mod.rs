//! A search between two rounds, as one file. `docs/checkpoints.md` gives the format.
//!
//! Nothing in it depends on the process, the number of workers or what had spilled.

pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod partition;
pub(crate) mod read;
mod records;
pub(crate) mod write;
