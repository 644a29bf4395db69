//! A search between two rounds, as one file. `docs/checkpoints.md` gives the format.
//!
//! Nothing in it depends on the process, the number of workers or what had spilled.

mod header;
mod read;
mod records;
mod share;
mod write;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::search::Tally;
use crate::{Counts, OutDegree};
pub(crate) use header::{Owner, is_outdated};
pub(crate) use read::{read, sample};
pub(crate) use records::{Fields, check};
pub(crate) use share::stamp;
pub(crate) use write::write;

/// The name of the checkpoint in its folder.
pub const CHECKPOINT_FILE: &str = "tlcrs.checkpoint";
/// Its name until it is complete.
pub const PARTIAL_CHECKPOINT_FILE: &str = "tlcrs.checkpoint.partial";

/// No total of a real search comes near this, and sums of such totals do not overflow.
const LARGEST_TOTAL: u64 = 1 << 54;

/// Where and when a search saves itself, and what it starts from.
#[derive(Clone, Debug, Default)]
pub struct Checkpoints {
    /// Where to keep a checkpoint. One is made when time, depth or an interrupt ends the search.
    pub folder: Option<PathBuf>,
    /// The time from the end of one checkpoint to the next.
    pub interval: Option<Duration>,
    /// The first is made by this time, whatever the interval, and a search that ends sooner makes
    /// none at its end unless it has made one before.
    pub first: Option<Instant>,
    /// Whether the search goes on when one cannot be written.
    pub optional: bool,
    /// The folder of a checkpoint to go on from.
    pub recover: Option<PathBuf>,
    /// All that decides the states and the verdict, as names for the user, each with a digest. A
    /// checkpoint is refused unless these are the same.
    pub identity: Vec<(String, u64)>,
}

/// Why a checkpoint cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The folder holds none.
    #[error("there is no such file; no checkpoint was completed there, and those of TLC cannot be read")]
    Absent,
    /// The system cannot read it.
    #[error("{0}")]
    Unreadable(String),
    /// It is some other file.
    #[error("it is not a checkpoint of tlcrs")]
    Foreign,
    /// It has this format.
    #[error("it has format {0}, and this release reads those up to {known}", known = records::VERSION)]
    Version(u32),
    /// Its end is missing.
    #[error("it is truncated")]
    Truncated,
    /// It has this flaw.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// This part of the identity differs.
    #[error("{0} has changed since it was written")]
    Changed(String),
    /// Its steps, when repeated, lead elsewhere.
    #[error("its states do not follow from the model")]
    Unrepeatable,
    /// The files of several hosts are not of one checkpoint.
    #[error("the hosts have their files from different checkpoints")]
    Unmatched,
}

/// How far a search has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stage {
    pub counts: Counts,
    /// How many states have been taken from the queue.
    pub expanded: u64,
    /// The level of the states being expanded, and the number of the first state beyond it.
    pub level: u32,
    pub level_end: u64,
    /// Liveness is next checked at the first level that begins after this many states.
    pub next_check: u64,
    /// Of the levels that are complete, which are the same for any number of workers.
    pub out_degree: OutDegree,
}

/// All that a checkpoint holds besides the storage.
pub(crate) struct Totals {
    pub stage: Stage,
    pub constrained: bool,
    pub tally: Tally,
}
