//! Divides a run's memory, and ties its checkpoints and its hosts to its model.

use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use tlcrs_engine::Checkpoints;
use tlcrs_library::Settings;
use tlcrs_model::{Model, SourceKind};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::address_space;
use crate::{Failure, Options};

/// What the program and an ordinary model take before the search begins.
const PROGRAM: usize = 16 << 20;
/// What a worker's caches and pending successors take.
const WORKER: usize = 8 << 20;
/// What a host needs besides for each worker, whose rounds are larger, and for each other host.
const CLUSTER_WORKER: usize = 12 << 20;
const PEER: usize = 5 << 20;
/// Shared values are found by hashes of 64 bits, so few are kept when that is thought too little.
const WIDE_VALUES: usize = 8 << 20;

/// The memory of a run, and its parts.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The bytes that the run may use.
    pub total: usize,
    /// How many workers it has room for, of those asked for.
    pub workers: usize,
    /// The engine's part.
    pub search: usize,
    /// How much of that may go to values that are kept only for speed.
    pub values: usize,
}

impl Budget {
    /// The budget of a run on one host.
    pub fn of(options: &Options) -> Self {
        Self::with(options, PROGRAM, WORKER)
    }

    /// That of one of so many hosts.
    pub fn among(options: &Options, hosts: usize) -> Self {
        Self::with(options, PROGRAM + (hosts - 1) * PEER, WORKER + CLUSTER_WORKER)
    }

    fn with(options: &Options, program: usize, worker: usize) -> Self {
        let most = (machine_memory() / 4 * 3).min(address_space::most_memory());
        let total = options.memory.map_or(most, |bytes| bytes.min(most as u64) as usize);
        let workers = options.worker_count().min((total / 3 / worker).max(2)).min(address_space::most_workers());
        let search = total.saturating_sub(program + workers * worker).max(total / 2);
        let values = match options.wide_fingerprints {
            true => (search / 8).min(WIDE_VALUES),
            false => search / 8,
        };
        Self { total, workers, search, values }
    }
}

/// The memory of the machine, or of the process's control group if that is less.
pub fn machine_memory() -> usize {
    static BYTES: OnceLock<usize> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let installed = Some(System::new_with_specifics(memory).total_memory() as usize);
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limits = group_limits(&groups, Path::new("/sys/fs/cgroup"));
        limits.chain(installed.filter(|&bytes| bytes > 0)).min().unwrap_or(usize::MAX / 2)
    })
}

/// The limits of Linux's control groups, of either version, and of the groups above them.
fn group_limits(groups: &str, root: &Path) -> impl Iterator<Item = usize> {
    let places = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some(("", group, "memory.max")),
        ("memory", group) => Some(("memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    places.flat_map(move |(tree, group, file)| {
        let files = Path::new(group).ancestors().map(move |group| root.join(tree).join(group).join(file));
        files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok())
    })
}

/// A run that is shorter than this is not worth a checkpoint that nobody asked for.
pub const FIRST_CACHED_CHECKPOINT: Duration = Duration::from_secs(5 * 60);

/// `cache` is the folder for them if the options name none.
pub(super) fn checkpoints(
    model: &Model,
    options: &Options,
    settings: &Settings,
    cache: Option<&Path>,
    started: Instant,
) -> Checkpoints {
    let named = options.checkpoint_folder();
    let Some(folder) = named.or(cache) else {
        return Checkpoints::default();
    };
    Checkpoints {
        folder: Some(folder.into()),
        interval: options.checkpoint_interval,
        first: named.is_none().then(|| started + FIRST_CACHED_CHECKPOINT),
        // Only a -metadir was tried at the start. The folder of -recover may be one to read only.
        optional: options.metadir.is_none(),
        recover: options.recover.clone(),
        identity: identity(model, options, settings),
    }
}

/// Fails at once if the first spill or checkpoint would.
pub(super) fn check_metadir(options: &Options) -> Result<(), Failure> {
    let Some(folder) = options.metadir.as_deref().filter(|_| options.simulation.is_none()) else {
        return Ok(());
    };
    // A short run leaves nothing behind, so a folder that is yet to be made is tried by the one above it.
    let existing = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    let tried = tempfile::tempfile_in(existing).and_then(|mut file| file.write_all(b"tlcrs"));
    tried.map_err(|error| Failure::other(format!("cannot write in the -metadir {}: {error}", folder.display())))
}

/// All that must be the same on every host.
pub(super) fn cluster_identity(model: &Model, options: &Options, settings: &Settings) -> Vec<(String, u64)> {
    let flags = [
        ("-continue", options.keep_going.into()),
        ("-lncheck", options.liveness_at_end_only.into()),
        ("-maxSetSize", options.max_set_size as u64),
        ("--max-states", options.max_states.unwrap_or(u64::MAX)),
        ("--max-depth", options.max_depth.map_or(u64::MAX, u64::from)),
        ("--allow-exec", options.allow_exec.into()),
        ("--allow-write", options.allow_write.into()),
        ("-recover", options.recover.is_some().into()),
        ("-metadir", options.checkpoint_folder().is_some().into()),
    ];
    let mut identity = identity(model, options, settings);
    identity.extend(flags.map(|(flag, value)| (format!("the flag {flag}"), value)));
    identity
}

/// The names are part of the format of a checkpoint.
fn identity(model: &Model, options: &Options, settings: &Settings) -> Vec<(String, u64)> {
    let texts = model.sources.iter().filter_map(|(_, source)| {
        let name = match source.kind {
            SourceKind::BuiltIn => return None,
            SourceKind::Module => source.path.file_name()?.to_string_lossy().into_owned(),
            SourceKind::Config => "the config".into(),
            SourceKind::Expression => format!("the expression for {}", source.path.display()),
        };
        // A checkout on another system may have other line ends.
        let lines = source.text.lines();
        Some((name, lines.fold(0, |digest, line| xxh3_64_with_seed(line.as_bytes(), digest))))
    });
    let flags = [
        ("-deadlock", settings.check_deadlock.into()),
        ("-seed", options.seed),
        ("--no-opt", options.optimise.into()),
        ("-fp", options.fingerprint_function),
        ("--fingerprint-bits", options.wide_fingerprints.into()),
    ];
    let flags = flags.into_iter().chain(options.ignore_symmetry.then_some(("--no-symmetry", 1)));
    texts
        .chain(flags.map(|(flag, value)| (format!("the flag {flag}"), value)))
        .chain(properties(model, options))
        .collect()
}

/// The properties that the spec may read. One that tunes TLC counts only if the spec spells it out.
fn properties(model: &Model, options: &Options) -> Vec<(String, u64)> {
    let spelt = |text: &str| model.names.iter().any(|name| name.starts_with(text));
    let may_read = |name: &str| spelt("-D") && (!name.starts_with("tlc2.") || spelt(&format!("-D{name}")));
    let read = options.properties.iter().filter(|(name, _)| may_read(name));
    read.map(|(name, value)| (format!("the property {name}"), xxh3_64_with_seed(value.as_bytes(), 0))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_found_in_any_enclosing_group() {
        let root = tempfile::tempdir().unwrap();
        let files = [("a/b/memory.max", "max\n"), ("a/memory.max", "700\n"), ("memory/memory.limit_in_bytes", "900\n")];
        for (name, limit) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        let limits = group_limits("0::/a/b\n3:cpu:/a\n4:memory:/hidden/x\n", root.path());
        assert_eq!(limits.collect::<Vec<_>>(), [700, 900]);
    }
}
