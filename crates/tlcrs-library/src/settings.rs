//! How a model is to be evaluated.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tlcrs_ir::Optimisations;

/// Is asked before the spec reads or writes a file.
pub trait FileGuard: Debug + Send + Sync + RefUnwindSafe {
    /// An error is the reason why the spec may not use this file.
    fn admit(&self, path: &Path) -> Result<(), String>;
}

/// The options of one run that bear on evaluation.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The optimisations that are turned on. They change no result.
    pub optimisations: Optimisations,
    /// Whether to check each result of an optimisation against the plain way.
    pub audit: bool,
    /// Whether to print the optimised program before the search.
    pub emit_ir: bool,
    /// The size of the largest set that may be built.
    pub max_set_size: usize,
    /// The seed of the random operators.
    pub seed: u64,
    /// Whether the run is a simulation.
    pub simulation: bool,
    /// Whether a simulation makes one random step of an action, and not all of them.
    pub generate: bool,
    /// Whether to leave the config's SYMMETRY unused.
    pub ignore_symmetry: bool,
    /// The Java system properties, for `TLCGet("-Dname")`.
    pub properties: BTreeMap<String, String>,
    /// The most steps in a simulated behaviour, for `TLCGet("config")`.
    pub depth: u32,
    /// How many behaviours are simulated, for `TLCGet("config")`.
    pub behaviours: Option<u64>,
    /// Whether deadlock is checked, for `TLCGet("config")`.
    pub check_deadlock: bool,
    /// The folder against which the spec's relative file names are resolved.
    pub folder: PathBuf,
    /// Whether the spec may run programs.
    pub allow_exec: bool,
    /// Whether the spec may write files.
    pub allow_write: bool,
    /// What keeps the spec from the files that the run itself writes.
    pub file_guard: Option<Arc<dyn FileGuard>>,
    /// The most bytes to spend on values that are kept only for speed.
    pub heap_budget: usize,
    /// Any number but zero picks a fingerprint function that reads the whole state.
    pub fingerprint_function: u64,
    /// Whether fingerprints have 128 bits. Such a function reads the whole state too.
    pub wide_fingerprints: bool,
    /// Whether to time each action and invariant, which slows the run.
    pub profile: bool,
    /// Whether to watch for the parts of checked formulas that the run never exercises.
    pub vacuity: bool,
}

impl Settings {
    /// Whether all of these optimisations are in use. Wide fingerprints rule out those that rely on a key
    /// of 64 bits, since two keys would collide long before two fingerprints do.
    pub fn uses(&self, wanted: Optimisations) -> bool {
        self.optimisations.contains(wanted) && !(self.wide_fingerprints && wanted.intersects(Optimisations::HASHED))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            optimisations: Optimisations::all(),
            audit: false,
            emit_ir: false,
            max_set_size: 1_000_000,
            seed: 0,
            simulation: false,
            generate: false,
            ignore_symmetry: false,
            properties: BTreeMap::new(),
            depth: 0,
            behaviours: None,
            check_deadlock: true,
            folder: PathBuf::new(),
            allow_exec: false,
            allow_write: false,
            file_guard: None,
            heap_budget: usize::MAX,
            fingerprint_function: 0,
            wide_fingerprints: false,
            profile: false,
            vacuity: false,
        }
    }
}
