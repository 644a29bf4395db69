//! The totals of a search.

/// The totals of a search, counted as TLC counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// States generated, duplicates and those that a constraint rejects included.
    pub generated: u64,
    /// Distinct states found. A simulation does not count them.
    pub distinct: u64,
    /// States found and not yet expanded.
    pub queued: u64,
    /// The number of states on the longest breadth-first path, or in the longest simulated behaviour.
    pub depth: u32,
}

impl Counts {
    #[doc(hidden)]
    pub fn new(counts: tlcrs_engine::Counts) -> Self {
        Self { generated: counts.generated, distinct: counts.distinct, queued: counts.queued, depth: counts.depth }
    }
}
