//! All that the search needs from the hosts that it runs on.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::liveness::graph::Graph;
use crate::outcome::{Abort, Error, Stop};
use crate::replay::Ancestry;
use crate::search::chunk::Summary;
use crate::search::router::Router;
use crate::search::state::SearchState;
use crate::search::worker::WorkerState;
use crate::search::workers::Workers;
use crate::statistics::{Statistics, Totals};
use crate::storage::key::Layout;
use crate::storage::partition::Partition;
use crate::storage::seen::SeenSet;
use crate::storage::store::Storage;
use crate::system::System;

/// Connects the hosts of one search, of which there may be just one.
///
/// Every host runs the same loop and makes the same calls in the same order, so a call may wait for
/// all the others. A host that cannot go on calls [`Exchange::agree`] instead. The others' next call
/// then fails with [`Abort::Halted`], and they call `agree` too.
pub(crate) trait Exchange<S: System> {
    type Router: Router;

    /// Rounds are this many times as large as on one machine, to make up for the waiting.
    const ROUND_FACTOR: u64;

    /// This host's part of a search that has not begun.
    fn partition(&self) -> Partition;

    /// Makes sure that all hosts start with the same inputs, totals and `digest` of their states.
    fn handshake(&mut self, state: &mut SearchState<'_, '_, S>, digest: u64) -> Result<(), Abort>;

    /// Turns this host's reason to stop into that of all hosts.
    fn agree(&self, own: Stop<S::Fault>) -> Stop<S::Fault>;

    /// The numbers of every host, in order.
    fn all_gather(&self, own: Vec<u64>) -> Result<Vec<Vec<u64>>, Abort>;

    /// Whether something holds on any host.
    fn any(&self, here: bool) -> Result<bool, Abort> {
        Ok(self.all_gather(vec![here.into()])?.iter().any(|theirs| *theirs != [0]))
    }

    /// The sum of every host's statistics.
    fn sum(&self, own: Statistics) -> Result<Statistics, Abort>;

    /// Whether any host's seen-set has spilled. This and the next never wait, and so may be a round late.
    fn has_spilled(&self, here: bool) -> bool;

    /// Whether any host wants a checkpoint.
    fn checkpoint_is_due(&mut self, here: bool) -> bool;

    /// Takes a round from the front of `waiting`, loads the states of it that this host expands, and
    /// passes both to [`Workers::plan`].
    fn begin_round(
        &self,
        waiting: Range<u64>,
        workers: &mut Workers<'_, S, Self::Router>,
        state: &mut SearchState<'_, '_, S>,
    ) -> Result<(), Abort>;

    /// Before *insert*: brings each candidate to the host that owns its fingerprint.
    fn exchange_keys(&mut self, workers: &mut Workers<'_, S, Self::Router>, layout: Layout) -> Result<(), Abort>;

    /// Before *admit*: tells each host which of its candidates have won.
    fn exchange_winners(
        &mut self,
        workers: &mut Workers<'_, S, Self::Router>,
        storage: &mut Storage,
    ) -> Result<(), Abort>;

    /// Before *commit*: adds the summaries of the other hosts' chunks, in order.
    fn exchange_summaries(
        &mut self,
        workers: &mut Workers<'_, S, Self::Router>,
        state: &SearchState<'_, '_, S>,
    ) -> Result<(), Abort>;

    /// For liveness, once the new states have their numbers, which are below `states`: calls
    /// [`Workers::record`], and gives host 0 the fragment of every summary.
    fn record_graph(
        &mut self,
        workers: &mut Workers<'_, S, Self::Router>,
        graph: &Graph,
        seen: &SeenSet,
        states: u64,
    ) -> Result<(), Abort>;

    /// Reports the faults of a chunk, and brings its summary up to date if the search ends within it.
    fn report_faults(
        &self,
        summary: &mut Summary,
        workers: &mut [WorkerState<'_, S, Self::Router>],
        state: &mut SearchState<'_, '_, S>,
    ) -> Result<(), Stop<S::Fault>>;

    /// The parent links on other hosts that lead from these states back to initial ones.
    fn ancestry(&self, storage: &Storage, states: Vec<u64>) -> Result<Ancestry, Abort>;

    /// The names that this host's checkpoint may have in a folder.
    fn checkpoint_files(&self) -> Vec<String>;

    /// Keeps other runs from writing checkpoints under `root` until the result is dropped, if it can.
    fn lock_folder(&self, root: &Path) -> Option<File>;

    /// Writes a checkpoint. The inner error is a failure to write, after which the search can go on.
    fn save(
        &self,
        folder: &Path,
        state: &mut SearchState<'_, '_, S>,
        totals: &Totals,
    ) -> Result<Result<(), Error>, Abort>;

    /// This host's file of the latest checkpoint that all hosts have.
    fn file_to_recover(&self, folder: &Path) -> Result<PathBuf, Abort>;
}
