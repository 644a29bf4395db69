//! The constants of the checkpoint format, and the ways in which a file can fail to match it.

/// The format that this release writes.
pub(super) const VERSION: u32 = 2;

/// The name of the checkpoint in its folder.
pub const CHECKPOINT_FILE: &str = "tlcrs.checkpoint";
/// Its name until it is complete.
pub const PARTIAL_CHECKPOINT_FILE: &str = "tlcrs.checkpoint.partial";

/// No total of a real search comes near this, and sums of such totals do not overflow.
pub(super) const LARGEST_TOTAL: u64 = 1 << 54;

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
    #[error("it has format {0}, and this release reads those up to {known}", known = VERSION)]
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
