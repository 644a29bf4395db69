//! The groups of flags that several subcommands take.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use tlcrs_check::{Options, Spec};
use tlcrs_ir::Optimisations;

/// TLC's exit code for a bad command line.
pub const BAD_USAGE: u8 = 1;

/// A report's file. A forgotten name must not make the source that follows it the report.
pub fn destination(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("tla" | "cfg" | "mutation") => Err("a report would overwrite this file; give it a name of its own"),
        _ => Ok(path),
    }
}

/// Where modules are found.
#[derive(Args)]
pub struct Library {
    /// Look for modules here too; also -DTLA-Library=DIRS and the variable TLA_LIBRARY
    #[arg(long, value_name = "DIR")]
    library: Vec<PathBuf>,
    /// A folder or jar of the Java class path, to search for modules and Java overrides; also -cp and -jar
    #[arg(long, value_name = "PATH")]
    class_path_entry: Vec<PathBuf>,
    /// A Java class that registers overrides; also -Dtlc2.overrides.TLCOverrides=CLASSES
    #[arg(long, value_name = "CLASS")]
    override_registry: Vec<String>,
}

impl Library {
    /// The jars and folders of the class path.
    pub fn class_path(&self) -> &[PathBuf] {
        &self.class_path_entry
    }

    pub fn spec(&self, root: &Path) -> Spec {
        let spec = library_folders(&self.library).into_iter().fold(Spec::from_file(root), Spec::library);
        let spec = self.class_path_entry.iter().fold(spec, Spec::class_path);
        self.override_registry.iter().fold(spec, |spec, class| spec.override_registry(class))
    }
}

/// The folders that are given, and then those of TLA_LIBRARY.
pub fn library_folders(given: &[PathBuf]) -> Vec<PathBuf> {
    let variable = std::env::var_os("TLA_LIBRARY").unwrap_or_default();
    let folders = given.iter().cloned().chain(std::env::split_paths(&variable));
    folders.filter(|folder| !folder.as_os_str().is_empty()).collect()
}

/// What makes a model of a spec.
#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct Model {
    /// The config; for a check, by default the spec's name with .cfg
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Give a constant a value, whatever the config says
    #[arg(short, long, value_name = "NAME=EXPR", value_parser = assignment)]
    constant: Vec<(String, String)>,
    #[command(flatten)]
    pub library: Library,
}

impl Model {
    pub fn spec(&self, root: &Path) -> Spec {
        let mut spec = self.library.spec(root);
        spec.config = self.config.clone();
        self.constant.iter().fold(spec, |spec, (name, value)| spec.constant(name, value))
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=EXPR, as in N=3")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// How expressions are evaluated.
#[derive(Args)]
#[command(next_help_heading = "Evaluation")]
pub struct Evaluation {
    /// Decide every random choice [default: 0, and a random one for -simulate]
    #[arg(long, value_name = "N")]
    seed: Option<i64>,
    /// The size of the largest set that may be built
    #[arg(long = "maxSetSize", value_name = "N", default_value_t = Options::default().max_set_size)]
    max_set_size: usize,
    /// Turn every optimisation off, or those that are named
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = optimisation, default_missing_value = "all")]
    no_opt: Vec<Optimisations>,
    /// Work out the plain way too all that a cache saves, and stop at a difference; it slows the run
    #[arg(long)]
    audit: bool,
    /// Print the optimised program before the search
    #[arg(long, value_name = "FORM", value_parser = ["ir"])]
    emit: Option<String>,
    /// Let the spec run programs
    #[arg(long)]
    allow_exec: bool,
    /// Let the spec write files
    #[arg(long)]
    allow_write: bool,
    /// What TLCGet("-DNAME") reads. Users write -DNAME=VALUE.
    #[arg(long, hide = true, value_parser = assignment)]
    property: Vec<(String, String)>,
}

fn optimisation(name: &str) -> Result<Optimisations, String> {
    let named = || Optimisations::all().names().chain([("all".to_owned(), Optimisations::all())]);
    let found = named().find(|(own, _)| own == name).map(|(_, optimisations)| optimisations);
    found.ok_or_else(|| format!("the names are {}", Vec::from_iter(named().map(|(name, _)| name)).join(", ")))
}

impl Evaluation {
    pub fn apply(&self, options: &mut Options) {
        options.seed = match (self.seed, options.simulation) {
            (Some(seed), _) => seed.cast_unsigned(),
            (None, Some(_)) => RandomState::new().hash_one(()),
            (None, None) => 0,
        };
        options.max_set_size = self.max_set_size;
        options.without = self.no_opt.iter().copied().collect();
        options.optimise = !options.without.is_all();
        (options.audit, options.emit_ir) = (self.audit, self.emit.is_some());
        options.allow_exec = self.allow_exec;
        options.allow_write = self.allow_write;
        options.properties = self.property.iter().cloned().collect();
    }
}

/// How states are searched, and for how long.
#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// The number of threads, or `auto` for one on each core; the result is the same
    #[arg(long, value_name = "N", default_value = "auto", value_parser = workers)]
    workers: NonZeroUsize,
    /// Do NOT check for deadlock
    #[arg(long)]
    deadlock: bool,
    /// Leave the config's SYMMETRY unused
    #[arg(long)]
    no_symmetry: bool,
    /// The time between two evaluations of the config's _PERIODIC
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = humantime::parse_duration)]
    periodic_interval: Duration,
    /// When to look for liveness violations: as the graph grows, or only at the end
    #[arg(long, value_name = "WHEN", default_value = "default", ignore_case = true)]
    #[arg(value_parser = ["default", "final", "seq", "seqfinal"])]
    lncheck: String,
    /// Give up after this long, as in 90s or 10m (exit 30)
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    max_time: Option<Duration>,
    /// Give up beyond this many distinct states (exit 30)
    #[arg(long, value_name = "N")]
    max_states: Option<u64>,
    /// Give up beyond this depth (exit 30)
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
}

impl Search {
    pub fn apply(&self, options: &mut Options) {
        options.workers = Some(self.workers);
        options.check_deadlock = !self.deadlock;
        options.liveness_at_end_only = self.lncheck.to_lowercase().ends_with("final");
        options.ignore_symmetry = self.no_symmetry;
        options.periodic_interval = self.periodic_interval;
        options.max_time = self.max_time;
        options.max_states = self.max_states;
        options.max_depth = self.max_depth;
    }
}

const MOST_WORKERS: usize = 1024;

fn workers(text: &str) -> Result<NonZeroUsize, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    }
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_WORKERS);
    count.ok_or(format!("expected `auto` or a number from 1 to {MOST_WORKERS}"))
}
