//! How to check.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tlcrs_ir::Optimisations;
use tlcrs_library::FileGuard;

/// The options of a check. Start from the default, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many threads search; by default one for each core. It changes no result.
    pub workers: Option<NonZeroUsize>,
    /// Whether a state without successors is a failure. The config can turn that off too.
    pub check_deadlock: bool,
    /// Whether to use the optimisations. They change no result.
    pub optimise: bool,
    /// Whether to work out the plain way too all that a cache or a skipped check has saved, which is slow.
    /// A difference is an error, and a fault in tlcrs.
    pub audit: bool,
    /// Whether to search on after a violation. The verdict is still that violation.
    pub keep_going: bool,
    /// Whether to look for liveness violations only once the search is complete.
    pub liveness_at_end_only: bool,
    /// Checks random behaviours, and not every state.
    pub simulation: Option<Simulation>,
    /// Decides every random choice, those of the spec's own operators included.
    pub seed: u64,
    /// The size of the largest set that may be built.
    pub max_set_size: usize,
    /// The search gives up after this time.
    pub max_time: Option<Duration>,
    /// The search gives up when it finds more distinct states than this.
    pub max_states: Option<u64>,
    /// The search gives up when it finds a state deeper than this. Initial states are at depth 1.
    pub max_depth: Option<u32>,
    /// The search gives up soon after another thread sets this.
    pub interrupt: Option<Arc<AtomicBool>>,
    /// The bytes beyond which the search uses the disk. The default, and the most, is three
    /// quarters of what the machine or the process's control group has.
    pub memory: Option<u64>,
    /// The folder for scratch files, in place of the temporary one, and for checkpoints. A search
    /// that gives up leaves one there, unless that is for [`max_states`](Self::max_states).
    pub metadir: Option<PathBuf>,
    /// The time between two checkpoints, if they have a folder; 30 minutes by default.
    pub checkpoint_interval: Option<Duration>,
    /// The folder of a checkpoint to go on from. Without a `metadir`, later ones go there too.
    pub recover: Option<PathBuf>,
    /// Any number but zero picks an independent, slower fingerprint function.
    pub fingerprint_function: u64,
    /// Whether fingerprints have 128 bits and not 64, which is slower.
    pub wide_fingerprints: bool,
    /// Whether the spec may run programs.
    pub allow_exec: bool,
    /// Whether the spec may write files.
    pub allow_write: bool,
    /// Whether to expand the newest state first. Such a search has one worker, stays in memory and
    /// makes no checkpoints, and its traces need not be the shortest.
    pub depth_first: bool,
    /// Whether to leave the config's SYMMETRY unused.
    pub ignore_symmetry: bool,
    /// What `TLCGet("-Dname")` reads, by name. They have no other effect.
    pub properties: BTreeMap<String, String>,
    /// The time between two evaluations of the config's `_PERIODIC`; a minute by default.
    pub periodic_interval: Duration,
    /// Optimisations to go without, even if `optimise` is set.
    #[doc(hidden)]
    pub without: Optimisations,
    /// Whether to print the optimised program before the search.
    #[doc(hidden)]
    pub emit_ir: bool,
    /// Whether `max_time` is a planned end: the postconditions are checked, and the exit code is 0.
    #[doc(hidden)]
    pub time_box: bool,
    /// Whether a warning about the model or its evaluation makes the verdict an error.
    #[doc(hidden)]
    pub warnings_are_errors: bool,
    /// For tests: whether the workers share even the levels that are too small for that to pay.
    #[doc(hidden)]
    pub always_parallel: bool,
    /// Whether a search that passes warns of what it left unexercised.
    #[doc(hidden)]
    pub vacuity: bool,
    /// What keeps the spec from the files that the run itself writes.
    #[doc(hidden)]
    pub file_guard: Option<Arc<dyn FileGuard>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: None,
            check_deadlock: true,
            optimise: true,
            audit: false,
            keep_going: false,
            liveness_at_end_only: false,
            simulation: None,
            seed: 0,
            max_set_size: 1_000_000,
            max_time: None,
            max_states: None,
            max_depth: None,
            interrupt: None,
            memory: None,
            metadir: None,
            checkpoint_interval: Some(Duration::from_secs(30 * 60)),
            recover: None,
            fingerprint_function: 0,
            wide_fingerprints: false,
            allow_exec: false,
            allow_write: false,
            depth_first: false,
            ignore_symmetry: false,
            properties: BTreeMap::new(),
            periodic_interval: Duration::from_secs(60),
            without: Optimisations::empty(),
            emit_ir: false,
            time_box: false,
            warnings_are_errors: false,
            always_parallel: false,
            vacuity: true,
            file_guard: None,
        }
    }
}

impl Options {
    #[doc(hidden)]
    pub fn checkpoint_folder(&self) -> Option<&Path> {
        self.metadir.as_deref().or(self.recover.as_deref())
    }

    #[doc(hidden)]
    pub fn worker_count(&self) -> usize {
        let cores = || std::thread::available_parallelism().ok();
        self.workers.or_else(cores).map_or(1, NonZeroUsize::get)
    }
}

/// The size of a simulation. Start from the default, and set fields.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// How many behaviours to check, over all workers. By default there is no end.
    pub behaviours: Option<u64>,
    /// The most steps in one behaviour; 100 by default. `u32::MAX` sets no limit.
    pub depth: u32,
    /// Whether to choose at random inside an action too, and make only the step that is taken.
    pub generate: bool,
}

impl Default for Simulation {
    fn default() -> Self {
        Self { behaviours: None, depth: 100, generate: false }
    }
}
