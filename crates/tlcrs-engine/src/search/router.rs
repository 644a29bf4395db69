//! The part of an exchange that each worker calls for every successor.

use std::ops::Range;

use crate::storage::key::{Key, Layout};
use crate::storage::partition::Rank;
use crate::storage::seen::SeenSet;
use crate::system::{Expansion, Fingerprint};

/// Looks up one worker's successors in the seen-set, or sets them aside for the host that can.
/// Successors are named by their index in the worker's expansion.
pub(crate) trait Router: Send {
    fn new(rank: Rank, layout: Layout) -> Self;

    fn begin_round(&mut self) {}

    /// Ends the chunk that begins this far into the round.
    fn end_chunk(&mut self, _offset: u32) {}

    /// Forgets which keys it has sent, so that it sends them again.
    fn forget(&mut self) {}

    /// Starts to load the memory that `filter` will read for a successor.
    fn prefetch(&self, seen: &SeenSet, fingerprint: Fingerprint);

    /// Takes at most 64 successors, and returns a bit for each that this host should try to insert.
    /// Gathering bits spares a mispredicted branch for each successor.
    fn filter<F>(&mut self, seen: &SeenSet, out: &Expansion<F>, indices: Range<usize>) -> u64;

    /// Gives a winner its number in the liveness graph.
    fn set_number(&mut self, seen: &SeenSet, key: Key, index: usize, number: u32);

    /// The number of a successor in the liveness graph.
    fn number<F>(&self, seen: &SeenSet, out: &Expansion<F>, index: usize) -> Option<u32>;
}
