//! Where texts come from: memory first, then files and jars.

use crate::class_path::ClassPath;
use crate::library::Library;
use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use tlcrs_pluscal::Prepared;

/// The places in which modules and configs are sought. A clone is cheap, and shares the parsed
/// built-in modules with the original.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The directories that are searched after the spec's own.
    pub library: Vec<PathBuf>,
    pub(crate) class_path: ClassPath,
    /// The classes that register Java overrides, besides the usual one.
    pub(crate) override_registries: Vec<String>,
    pub(crate) built_in: Library,
    overlay: HashMap<PathBuf, Arc<str>>,
    /// The modules of the overlay whose PlusCal needs no second look.
    prepared: HashMap<PathBuf, Arc<Prepared>>,
    memory_only: bool,
}

impl Sources {
    /// Sources that read files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sources that never read a file.
    pub fn in_memory() -> Self {
        Self { memory_only: true, ..Self::default() }
    }

    /// Adds a directory to search after the spec's own.
    pub fn with_library(mut self, directory: impl Into<PathBuf>) -> Self {
        self.library.push(directory.into());
        self
    }

    /// Adds a folder, a jar or `folder/*` to the Java class path, which is searched after the library.
    pub fn with_class_path(mut self, entry: impl Into<PathBuf>) -> Self {
        self.class_path.push(entry.into());
        self
    }

    /// Names a Java class that registers overrides, as `tlc2.overrides.TLCOverrides` does.
    pub fn with_override_registry(mut self, class: impl Into<String>) -> Self {
        self.override_registries.push(class.into());
        self
    }

    /// Makes `path` hold `text`, whether or not there is such a file.
    pub fn with_text(mut self, path: impl AsRef<Path>, text: impl Into<Arc<str>>) -> Self {
        self.prepared.remove(&tidy(path.as_ref()));
        self.overlay.insert(tidy(path.as_ref()), text.into());
        self
    }

    /// Makes `path` hold a module whose PlusCal algorithm has been translated already.
    pub fn with_prepared(self, path: &Path, module: Arc<Prepared>) -> Self {
        let mut sources = self.with_text(path, module.text.clone());
        sources.prepared.insert(tidy(path), module);
        sources
    }

    pub(crate) fn prepared(&self, path: &Path) -> Option<&Arc<Prepared>> {
        self.prepared.get(&tidy(path))
    }

    /// The text at `path`. A byte that is not UTF-8 becomes U+FFFD, which the parser takes only in comments.
    pub fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        match self.overlay.get(&tidy(path)) {
            Some(text) => Ok(text.clone()),
            None => match self.read_bytes(path)? {
                // In UTF-16 every other byte is zero.
                bytes if bytes.iter().take(4).any(|&byte| byte == 0) => Err(io::ErrorKind::InvalidData.into()),
                bytes => Ok(String::from_utf8_lossy(&bytes).into()),
            },
        }
    }

    pub(crate) fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.overlay.get(&tidy(path)) {
            Some(text) => Ok(text.as_bytes().to_vec()),
            None if self.memory_only => Err(io::ErrorKind::NotFound.into()),
            None => self.class_path.read(path).unwrap_or_else(|| std::fs::read(path)),
        }
    }

    /// The texts in the folder of `path` that have an extension, in the order of their names.
    pub fn beside(&self, path: &Path, extension: &str) -> Vec<PathBuf> {
        let path = tidy(path);
        let folder = path.parent().unwrap_or(Path::new(""));
        let listing = (!self.memory_only).then(|| std::fs::read_dir(folder.join(".")).ok()).flatten();
        let files = listing.into_iter().flatten().flatten().map(|entry| folder.join(entry.file_name()));
        let texts = self.overlay.keys().filter(|text| text.parent() == Some(folder)).cloned();
        let fits = |other: &PathBuf| other.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        let mut found: Vec<_> = files.chain(texts).filter(|other| *other != path && fits(other)).collect();
        found.sort();
        found.dedup();
        found
    }

    /// Whether there is a text at `path`. One that cannot be read counts.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.overlay.contains_key(&tidy(path)) || (!self.memory_only && (path.is_file() || self.class_path.holds(path)))
    }
}

/// `./A.tla` and `A.tla` are the same key.
fn tidy(path: &Path) -> PathBuf {
    let parts = path.components();
    parts.filter(|part| *part != Component::CurDir).collect()
}
