//! The files that a command writes. None may be one of its inputs or another of its outputs, and none
//! may go on showing an earlier run's result, however this run ends.
//!
//! These aims conflict, because a spec can compute the name of a data file at any time in its search,
//! and that may be the file of `--json`. So a file's old content is kept until it is known not to be an
//! input. An earlier report of ours is renamed, and put back if the spec reads it. Any other file stays
//! where it is until the new output is written.
//!
//! The registry of files is global, because every path that exits the process must update it.

mod earlier;
mod identity;
mod sources;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tlcrs_check::run::lock;
use tlcrs_check::{Failure, Spec};
use tlcrs_library::FileGuard;
use tlcrs_model::Model;
use tlcrs_report::junit;

pub use earlier::is_ours;
use identity::{is_same, is_stream, resolve};
use sources::Reads;

/// What the JUnit file says while the run is under way, and so after `kill -9`.
const UNFINISHED: &str = "The run has not finished.";

/// When a file is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// At the end, whatever the outcome.
    Report,
    /// Like a report. Until then it holds an error, since CI servers pass over an empty one.
    Junit,
    /// At the end, if there is a counterexample.
    Trace,
    /// During the search.
    Log,
}

/// A flag that names a file to write, with that file.
pub type Claim = (&'static str, Kind, PathBuf);

struct Output {
    flag: &'static str,
    kind: Kind,
    /// With its links followed.
    path: PathBuf,
    before: Before,
    /// Why it must not be written.
    refusal: Option<String>,
}

/// What was at an output's place when the run began.
enum Before {
    Nothing,
    Empty,
    /// A file that is still there.
    InPlace,
    /// A file that is now here.
    MovedTo(PathBuf),
    /// A file that the run cannot need.
    Discarded,
}

struct Registry {
    outputs: Vec<Output>,
    /// As they were named, so that a file that is read often is looked into once.
    inputs: BTreeSet<PathBuf>,
    /// Whether the sources of some model are among them.
    has_sources: bool,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { outputs: Vec::new(), inputs: BTreeSet::new(), has_sources: false });

/// Registers the outputs, and blanks earlier reports. Call it before anything can fail. `inputs` are those known so far.
pub fn claim(claims: Vec<Claim>, inputs: impl IntoIterator<Item = PathBuf>) -> Result<(), Failure> {
    let mut registry = lock(&REGISTRY);
    for (flag, kind, path) in claims.into_iter().filter(|(.., path)| !is_stream(path)) {
        let path = resolve(&path);
        let before = match path.metadata() {
            Ok(file) if file.len() == 0 => Before::Empty,
            Err(error) if error.kind() == io::ErrorKind::NotFound => Before::Nothing,
            _ => Before::InPlace,
        };
        let mut output = Output { flag, kind, path: path.clone(), before, refusal: None };
        // A link to a source file is refused by its extension, in case the spec never loads.
        if matches!(kind, Kind::Report | Kind::Junit) && sources::is_source(&output.path) {
            output.refuse_as_input(&path);
        }
        registry.outputs.push(output);
    }
    inputs.into_iter().for_each(|path| registry.protect(&path));
    let mut result = Ok(());
    for at in 0..registry.outputs.len() {
        let (others, rest) = registry.outputs.split_at_mut(at);
        let output = &mut rest[0];
        if output.refusal.is_some() {
            continue;
        }
        result = result.and(output.prepare().map_err(|error| unwritable(&output.path, &error)));
        if let Some(other) = others.iter_mut().find(|other| is_same(&other.path, &output.path)) {
            output.refusal = Some(format!("{} and {} both name {}", other.flag, output.flag, output.path.display()));
            other.refusal = output.refusal.clone();
        }
    }
    registry.conflict().and(result)
}

/// Registers more inputs, which no output may then replace.
pub fn protect(paths: &[PathBuf]) -> Result<(), Failure> {
    let mut registry = lock(&REGISTRY);
    paths.iter().for_each(|path| registry.protect(path));
    registry.conflict()
}

/// Notes a model's sources, and the data files that they name. Without a model, which could not be
/// loaded, it notes all that may be such. Returns whether the spec may read yet other files.
pub fn protect_sources(spec: &Spec, model: Option<&Model>) -> bool {
    let reads = model.map_or_else(|| Reads::guessed(spec), Reads::of);
    let mut registry = lock(&REGISTRY);
    reads.files.iter().for_each(|path| registry.protect(path));
    registry.has_sources = true;
    reads.open_ended
}

/// Gets the remaining old files out of the way, once the sources of the only model are protected.
pub fn clear(spec_reads_files: bool, loaded: bool) -> Result<(), Failure> {
    let mut registry = lock(&REGISTRY);
    for output in registry.outputs.iter_mut().filter(|output| output.refusal.is_none()) {
        // A module that was not reached may be anywhere.
        let may_be_input = spec_reads_files || !loaded && sources::is_source(&output.path);
        let cleared = match (&output.before, may_be_input) {
            (Before::InPlace, true) if output.kind == Kind::Log && loaded || earlier::is_ours(&output.path) => {
                output.move_aside()
            }
            (Before::InPlace | Before::MovedTo(_), false) => output.discard(),
            _ => Ok(()),
        };
        cleared.map_err(|error| unwritable(&output.path, &error))?;
    }
    registry.conflict()
}

/// The hook that registers each file as an input when the spec opens it.
pub fn guard() -> Option<Arc<dyn FileGuard>> {
    #[derive(Debug)]
    struct Guard;

    impl FileGuard for Guard {
        fn admit(&self, path: &Path) -> Result<(), String> {
            let mut registry = lock(&REGISTRY);
            registry.protect(path);
            registry.first_refusal().map_or(Ok(()), Err)
        }
    }

    Some(Arc::new(Guard))
}

/// Fails if some output has turned out to be an input.
pub fn conflict() -> Result<(), Failure> {
    lock(&REGISTRY).conflict()
}

/// Whether an output must stay as it is: it is an input, or the run ends too early to tell.
pub fn is_refused(path: &Path) -> bool {
    let (registry, path) = (lock(&REGISTRY), resolve(path));
    let may_be_input = |output: &Output| matches!(output.before, Before::InPlace) && !registry.has_sources;
    registry.outputs.iter().any(|output| output.path == path && (output.refusal.is_some() || may_be_input(output)))
}

/// Fails unless a file that no flag names in full, such as one in a folder of exports, may be written.
pub fn check_free(flag: &str, path: &Path) -> Result<(), Failure> {
    let (registry, path) = (lock(&REGISTRY), resolve(path));
    if let Some(other) = registry.outputs.iter().find(|other| is_same(&other.path, &path)) {
        return Err(Failure::other(format!("{} and {flag} both name {}", other.flag, path.display())));
    }
    match registry.inputs.iter().find(|input| path.exists() && is_same(&resolve(input), &path)) {
        Some(input) => Err(Failure::other(overwrites(flag, input))),
        None => Ok(()),
    }
}

/// Opens an empty file for writing, and makes its folder.
pub fn create(path: &Path) -> Result<File, Failure> {
    if is_refused(path) {
        conflict()?;
    }
    create_file(path).map_err(|error| unwritable(path, &error))
}

/// Writes a whole file, or else leaves it empty.
pub fn save(path: &Path, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
    let mut file = create(path)?;
    let written = io::Write::write_all(&mut file, text.as_ref());
    written.inspect_err(|_| _ = file.set_len(0)).map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::other(format!("cannot write {}: {error}", path.display()))
}

/// Deletes the old files that the run turned out not to need.
pub fn finish() {
    for output in &mut lock(&REGISTRY).outputs {
        if let Before::MovedTo(old) = &output.before {
            let _ = fs::remove_file(old);
            output.before = Before::Discarded;
        }
    }
}

/// Like [`finish`], for a run that fails in a way that its JUnit file does not show yet.
pub fn abort(reason: &str) {
    for output in lock(&REGISTRY).outputs.iter().filter(|output| output.kind == Kind::Junit && output.refusal.is_none())
    {
        // The failure is being reported already, and a file that is cut short is no pass.
        let _ = fs::write(&output.path, junit::error_only(reason));
    }
    finish();
}

/// Takes the earlier reports from the places that a command line names, when it cannot be parsed.
pub fn abort_unparsed(words: &[OsString], reason: &str) {
    let claims = earlier::outputs_in(words).into_iter().map(|(flag, path)| match flag {
        "junit" => (flag, Kind::Junit, path),
        "json" | "html" | "lcov" => (flag, Kind::Report, path),
        _ => (flag, Kind::Trace, path),
    });
    let _ = claim(claims.collect(), []).and(clear(true, false));
    // A trace may be what the spec reads, so it stays under its other name.
    lock(&REGISTRY).outputs.retain(|output| output.kind != Kind::Trace);
    abort(reason);
}

impl Registry {
    fn protect(&mut self, input: &Path) {
        if self.inputs.insert(input.into()) && !self.outputs.is_empty() {
            let path = resolve(input);
            for output in self.outputs.iter_mut().filter(|output| output.refusal.is_none()) {
                let was_there = matches!(&output.before, Before::MovedTo(old) if is_same(old, &path));
                if was_there || is_same(&output.path, &path) {
                    output.refuse_as_input(input);
                }
            }
        }
    }

    fn first_refusal(&self) -> Option<String> {
        self.outputs.iter().find_map(|output| output.refusal.clone())
    }

    fn conflict(&self) -> Result<(), Failure> {
        self.first_refusal().map_or(Ok(()), |refusal| Err(Failure::other(refusal)))
    }
}

impl Output {
    /// Removes an earlier report, and finds out now if this run's could not be written.
    fn prepare(&mut self) -> io::Result<()> {
        // A trace in TLA+ may be a module that is about to be loaded.
        if matches!(self.before, Before::InPlace) && !sources::is_source(&self.path) && earlier::is_ours(&self.path) {
            self.move_aside().or_else(|_| self.discard())?;
        }
        match self.before {
            Before::InPlace if matches!(self.kind, Kind::Report | Kind::Junit) || !self.path.is_file() => {
                File::options().append(true).open(&self.path).map(drop)
            }
            _ => self.write_placeholder(),
        }
    }

    fn write_placeholder(&self) -> io::Result<()> {
        match self.kind {
            Kind::Report => create_file(&self.path).map(drop),
            Kind::Junit => {
                io::Write::write_all(&mut create_file(&self.path)?, junit::error_only(UNFINISHED).as_bytes())
            }
            Kind::Trace | Kind::Log => Ok(()),
        }
    }

    fn move_aside(&mut self) -> io::Result<()> {
        let old = earlier::name_aside(&self.path);
        fs::rename(&self.path, &old)?;
        self.before = Before::MovedTo(old);
        Ok(())
    }

    fn discard(&mut self) -> io::Result<()> {
        match (std::mem::replace(&mut self.before, Before::Discarded), self.kind) {
            (Before::MovedTo(old), _) => fs::remove_file(old),
            (_, Kind::Trace) => fs::remove_file(&self.path).or_else(|_| File::create(&self.path).map(drop)),
            _ => File::create(&self.path).and_then(|_| self.write_placeholder()),
        }
    }

    /// Marks it as an input that must not be written, and restores what it held.
    fn refuse_as_input(&mut self, input: &Path) {
        let mut refusal = overwrites(self.flag, input);
        match std::mem::replace(&mut self.before, Before::InPlace) {
            Before::Nothing => _ = fs::remove_file(&self.path),
            Before::Empty => _ = File::create(&self.path),
            Before::MovedTo(old) if fs::rename(&old, &self.path).is_err() => {
                refusal += &format!("; that file is now {}", old.display());
            }
            _ => {}
        }
        self.refusal = Some(refusal);
    }
}

fn overwrites(flag: &str, input: &Path) -> String {
    format!("{flag} would overwrite {}, which this run uses; give the output a name of its own", input.display())
}

fn create_file(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path))
}
