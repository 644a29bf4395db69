//! The files whose change makes a run out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tlcrs_check::Spec;
use tlcrs_model::{SourceKind, SourceMap};
use walkdir::WalkDir;

/// What a command checks.
pub struct Subject {
    pub specs: Vec<Spec>,
    /// The files and folders in which it finds its configs.
    pub paths: Vec<PathBuf>,
}

/// The modules and configs of a subject at one time.
pub(super) struct Inputs {
    /// Each file, by its absolute path, with its time and content if it exists.
    files: BTreeMap<PathBuf, Option<(SystemTime, Vec<u8>)>>,
    /// Where those are, and where a missing one would appear.
    pub folders: BTreeSet<PathBuf>,
}

impl Inputs {
    pub fn read(subject: &Subject) -> Self {
        let named = subject.specs.iter().flat_map(|spec| spec.files().into_iter().chain(sources(spec)));
        let files: BTreeSet<PathBuf> = named.flat_map(std::path::absolute).collect();
        let targets = files.iter().flat_map(|file| file.canonicalize());
        let beside = files.iter().cloned().chain(targets).flat_map(|file| file.parent().map(Path::to_owned));
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let trees = subject
            .paths
            .iter()
            .flat_map(|path| WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_visible));
        let below = trees.flatten().filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path);
        let libraries = subject.specs.iter().flat_map(|spec| spec.sources.library.iter().cloned());
        let folders =
            beside.chain(below).chain(libraries).chain(subject.paths.iter().filter(|path| !path.exists()).cloned());
        // A folder that is missing will appear in the nearest that is not.
        let existing = |folder: PathBuf| folder.ancestors().find(|folder| folder.is_dir())?.canonicalize().ok();
        let folders = folders.flat_map(std::path::absolute).filter_map(existing).collect();
        let state = |file: &Path| {
            Some((file.metadata().ok().filter(|it| it.is_file())?.modified().ok()?, fs::read(file).ok()?))
        };
        Self { files: files.into_iter().map(|file| (file.clone(), state(&file))).collect(), folders }
    }

    /// Whether a change at this path is worth a look. Reports and an editor's own files are not.
    pub fn may_include(&self, path: &Path) -> bool {
        let is_source =
            |extension: &std::ffi::OsStr| ["tla", "cfg"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        let is_named = self.files.keys().any(|file| file.file_name() == path.file_name());
        path.extension().is_some_and(is_source) || is_named || path.is_dir() || self.folders.contains(path)
    }

    /// A file that was saved, or else one that came or went.
    pub fn first_change<'a>(&'a self, old: &'a Self) -> Option<&'a Path> {
        let saved = self.files.iter().find(|(file, state)| old.files.get(*file).is_some_and(|old| old != *state));
        let only_in = |one: &'a Self, other: &Self| one.files.keys().find(|file| !other.files.contains_key(*file));
        saved.map(|(file, _)| file).or_else(|| only_in(self, old)).or_else(|| only_in(old, self)).map(PathBuf::as_path)
    }
}

/// The files that loading a spec reads, as far as it gets.
fn sources(spec: &Spec) -> Vec<PathBuf> {
    let own = |sources: &SourceMap| {
        let files = sources.iter().filter(|(_, text)| matches!(text.kind, SourceKind::Module | SourceKind::Config));
        files.map(|(_, text)| text.path.clone()).collect()
    };
    let model = tlcrs_model::Spec::load(&spec.sources, &spec.root).and_then(|mut modules| {
        let config = modules.read_config(spec.config.as_deref())?;
        modules.bind(&config, &spec.extras)
    });
    model.map_or_else(|failure| own(&failure.sources), |model| own(&model.sources))
}
