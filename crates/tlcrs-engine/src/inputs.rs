//! What a system reads from outside its model: files, environment variables and programs' results.
//!
//! States that one process found count in another, after a recovery or in a cluster, only if both
//! saw the same outside world. So every read passes through [`Inputs`], which keeps its digest, and
//! the other process compares each digest with what it has read itself or would read now.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::{fmt, fs, io};

use indexmap::IndexMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::checkpoint::format::Refusal;
use crate::encoding::{Decoder, write_bytes, write_number};
use crate::thread_pool::lock;

/// The digest of a file or a variable that does not exist.
const ABSENT: u128 = 0;
/// The digest of a file that exists and cannot be read.
const UNREADABLE: u128 = 1;

/// The reads of one run. It keeps names and digests, and never a value.
#[derive(Default)]
pub struct Inputs {
    log: Mutex<Log>,
    environment: OnceLock<BTreeMap<String, String>>,
}

#[derive(Default)]
struct Log {
    /// In the order of their first use. Nothing is ever removed or changed.
    digests: IndexMap<Source, u128>,
    searching: bool,
    /// The files that another process wrote during its part of the search.
    written_elsewhere: HashSet<PathBuf>,
    unrepeatable: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Source {
    File(PathBuf),
    /// A file that the search wrote. It is an input only if it is read too.
    Written(PathBuf),
    Variable(String),
    /// Which variables there are.
    Environment,
    /// A program's name, and the digest of its arguments and added variables.
    Program(String, u128),
}

/// One entry of the log, as another process gets it.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    source: Source,
    digest: u128,
}

impl Inputs {
    /// Ends the part of the run that every process repeats for itself.
    pub fn begin_search(&self) {
        lock(&self.log).searching = true;
    }

    /// The bytes of a file.
    pub fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = fs::read(path);
        lock(&self.log).add(Source::File(tidy(path)), file_digest(&bytes));
        bytes
    }

    /// Whether another process has written this file during the search, so that what it holds here
    /// and now may not be what one undisturbed search would read.
    pub fn was_written_elsewhere(&self, path: &Path) -> bool {
        lock(&self.log).written_elsewhere.contains(&tidy(path))
    }

    /// Notes that the system has written a file, or has seen that fail.
    pub fn note_write(&self, path: &Path, succeeded: bool) {
        let mut log = lock(&self.log);
        if !succeeded {
            log.unrepeatable.get_or_insert_with(|| format!("the spec failed to write the file {}", path.display()));
        } else if log.searching {
            log.add(Source::Written(tidy(path)), ABSENT);
        }
    }

    /// Notes what a program gave. `invocation` is all else that the system chose about its run.
    pub fn note_program(&self, program: &str, invocation: &str, results: &[&str]) {
        let mut log = lock(&self.log);
        match log.searching {
            // Comparing the result would mean running it again, with whatever effects that has.
            true => _ = log.unrepeatable.get_or_insert_with(|| format!("the spec runs {program} during the search")),
            false => log.add(Source::Program(program.into(), texts_digest(&[invocation])), texts_digest(results)),
        }
    }

    /// One environment variable. The run then depends on no other.
    pub fn variable(&self, name: &str) -> Option<&str> {
        lock(&self.log).add(Source::Variable(name.into()), self.variable_digest(name));
        self.variables().get(name).map(String::as_str)
    }

    /// The whole environment. The run then depends on all of it.
    pub fn environment(&self) -> &BTreeMap<String, String> {
        let mut log = lock(&self.log);
        for name in self.variables().keys() {
            log.add(Source::Variable(name.clone()), self.variable_digest(name));
        }
        log.add(Source::Environment, self.names_digest());
        self.variables()
    }

    fn variables(&self) -> &BTreeMap<String, String> {
        self.environment.get_or_init(|| {
            let all = std::env::vars_os();
            all.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?))).collect()
        })
    }

    fn variable_digest(&self, name: &str) -> u128 {
        self.variables().get(name).map_or(ABSENT, |value| texts_digest(&[name, value]))
    }

    fn names_digest(&self) -> u128 {
        texts_digest(&Vec::from_iter(self.variables().keys().map(String::as_str)))
    }

    /// Why no digest can stand for what this run has read, if that is so.
    pub(crate) fn unrepeatable(&self) -> Option<String> {
        lock(&self.log).unrepeatable.clone()
    }

    /// The log, less its first `skipped` entries.
    pub(crate) fn after(&self, skipped: usize) -> Vec<Input> {
        let log = lock(&self.log);
        log.digests[skipped..].iter().map(|(source, &digest)| Input { source: source.clone(), digest }).collect()
    }

    /// Whether this process has read, or would now read, what another did.
    pub(crate) fn agrees(&self, theirs: &Input) -> bool {
        let own = lock(&self.log).digests.get(&theirs.source).copied();
        let present = || match &theirs.source {
            // Reading a pipe or a device could wait for ever.
            Source::File(path) if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) => None,
            Source::File(path) => Some(file_digest(&fs::read(path))),
            Source::Written(_) => Some(ABSENT),
            Source::Variable(name) => Some(self.variable_digest(name)),
            Source::Environment => Some(self.names_digest()),
            Source::Program(..) => None,
        };
        own.or_else(present) == Some(theirs.digest)
    }

    /// Adds another process's reads to the log, because its states are about to be used here.
    /// An error names one that differs.
    pub(crate) fn adopt(&self, theirs: Vec<Input>) -> Result<(), String> {
        for input in theirs {
            if !self.agrees(&input) {
                return Err(input.to_string());
            }
            let mut log = lock(&self.log);
            if let Source::Written(path) = &input.source {
                log.written_elsewhere.insert(path.clone());
            }
            log.add(input.source, input.digest);
        }
        Ok(())
    }
}

impl Log {
    fn add(&mut self, source: Source, digest: u128) {
        if *self.digests.entry(source.clone()).or_insert(digest) != digest {
            self.unrepeatable.get_or_insert_with(|| format!("{source} changed between two reads"));
        }
        if let Source::File(path) | Source::Written(path) = source
            && self.digests.contains_key(&Source::File(path.clone()))
            && self.digests.contains_key(&Source::Written(path.clone()))
        {
            let reason = || format!("the spec reads the file {}, which it writes during the search", path.display());
            self.unrepeatable.get_or_insert_with(reason);
        }
    }
}

impl Input {
    /// Appends it in the form that `docs/checkpoints.md` gives.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let (kind, name, invocation) = match &self.source {
            Source::File(path) => (0, path.to_string_lossy(), None),
            Source::Written(path) => (1, path.to_string_lossy(), None),
            Source::Variable(name) => (2, name.into(), None),
            Source::Environment => (3, "".into(), None),
            Source::Program(name, invocation) => (4, name.into(), Some(*invocation)),
        };
        write_number(bytes, kind);
        write_bytes(bytes, name.as_bytes());
        bytes.extend(invocation.into_iter().chain([self.digest]).flat_map(u128::to_le_bytes));
    }

    /// Reads all that there are in some bytes.
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>, Refusal> {
        let digest = |fields: &mut Decoder| Ok(u128::from(fields.word()?) | u128::from(fields.word()?) << 64);
        let (mut fields, mut inputs) = (Decoder(bytes), Vec::new());
        while !fields.is_empty() {
            let source = match (fields.below(5)?, fields.text()?) {
                (0, path) => Source::File(path.into()),
                (1, path) => Source::Written(path.into()),
                (2, name) => Source::Variable(name.into()),
                (3, _) => Source::Environment,
                (_, name) => Source::Program(name.into(), digest(&mut fields)?),
            };
            inputs.push(Self { source, digest: digest(&mut fields)? });
        }
        Ok(inputs)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(out)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::Written(path) => write!(out, "the file {}", path.display()),
            Self::Variable(name) => write!(out, "the environment variable {name}"),
            Self::Environment => write!(out, "the environment, which the spec reads whole,"),
            Self::Program(name, _) => write!(out, "the result of the program {name}"),
        }
    }
}

/// `./a` and `a` are the same file.
fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

fn file_digest(bytes: &io::Result<Vec<u8>>) -> u128 {
    match bytes {
        Ok(bytes) => xxh3_128(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => ABSENT,
        Err(_) => UNREADABLE,
    }
}

fn texts_digest(texts: &[&str]) -> u128 {
    let mut hasher = Xxh3::new();
    for text in texts {
        hasher.update(&(text.len() as u64).to_le_bytes());
        hasher.update(text.as_bytes());
    }
    hasher.digest128()
}
