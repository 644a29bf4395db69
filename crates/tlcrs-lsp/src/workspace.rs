//! The open buffers, and the files around them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use lsp_types::Uri;
use tlcrs_model::Sources;
use tlcrs_model::index::built_in_modules;

use crate::text::{Encoding, Text, find_word};

/// The most files and folders that are looked at under one workspace folder.
const MOST_ENTRIES: usize = 50_000;
/// Folders that hold no specs of the user's, beside the hidden ones.
const SKIPPED: [&str; 3] = ["target", "node_modules", "states"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Module,
    Config,
    Mutation,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "tla" => Some(Self::Module),
            "cfg" => Some(Self::Config),
            "mutation" => Some(Self::Mutation),
            _ => None,
        }
    }
}

pub struct Buffer {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Rc<Text>,
}

pub struct Workspace {
    pub encoding: Encoding,
    pub folders: Vec<PathBuf>,
    pub buffers: BTreeMap<PathBuf, Buffer>,
    /// The folders in which modules are sought, after a spec's own.
    pub library: Vec<PathBuf>,
    /// The config that was saved last, which is the one that its author cares about.
    pub favourite: Option<PathBuf>,
    /// Where the built-in modules are shown.
    built_in: PathBuf,
    /// It keeps the parsed built-in modules.
    base: Sources,
    files: OnceCell<BTreeSet<PathBuf>>,
}

impl Workspace {
    pub fn new(library: Vec<PathBuf>, built_in: PathBuf) -> Self {
        Self {
            encoding: Encoding::default(),
            folders: Vec::new(),
            buffers: BTreeMap::new(),
            library,
            favourite: None,
            built_in,
            base: Sources::new(),
            files: OnceCell::new(),
        }
    }

    /// The buffers, over the files.
    pub fn sources(&self) -> Sources {
        let sources = self.library.iter().fold(self.base.clone(), Sources::with_library);
        self.buffers.iter().fold(sources, |sources, (path, buffer)| sources.with_text(path, buffer.text.source.clone()))
    }

    /// The buffer or the file. One that cannot be read is empty.
    pub fn source(&self, path: &Path) -> Arc<str> {
        match (self.buffers.get(path), self.built_in_at(path)) {
            (Some(buffer), _) => buffer.text.source.clone(),
            (None, Some((_, text))) => text.into(),
            (None, None) => self.base.read(path).unwrap_or_default(),
        }
    }

    pub fn text(&self, path: &Path) -> Rc<Text> {
        let of_file = || Rc::new(Text::of_file(self.source(path), self.encoding));
        self.buffers.get(path).map_or_else(of_file, |buffer| buffer.text.clone())
    }

    pub fn has(&self, path: &Path) -> bool {
        self.buffers.contains_key(path) || path.is_file()
    }

    /// The file that shows the built-in module `Name.tla`.
    pub fn built_in_path(&self, file: &Path) -> PathBuf {
        self.built_in.join(file)
    }

    /// The name and the text of the built-in module that a file shows.
    pub fn built_in_at(&self, path: &Path) -> Option<(&'static str, &'static str)> {
        let stem = path.file_stem().filter(|_| path.parent() == Some(&self.built_in))?;
        built_in_modules().find(|(name, _)| stem == *name)
    }

    /// Writes the file that shows a built-in module, if `path` is one and lacks that text.
    pub fn show_built_in(&self, path: &Path) -> std::io::Result<()> {
        let Some((_, text)) = self.built_in_at(path) else { return Ok(()) };
        if std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            return Ok(());
        }
        std::fs::create_dir_all(&self.built_in)?;
        let file = tempfile::NamedTempFile::new_in(&self.built_in)?;
        std::fs::write(&file, text)?;
        // So that an editor does not invite changes that would have no effect.
        #[cfg(unix)]
        std::fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o444))?;
        file.persist(path).map(drop).map_err(|error| error.error)
    }

    /// To be called when files may have come or gone.
    pub fn forget_files(&mut self) {
        self.files.take();
    }

    /// The files of one language under the workspace's folders and beside the buffers.
    pub fn files(&self, language: Language) -> impl Iterator<Item = &Path> {
        let files = self.files.get_or_init(|| {
            let beside: BTreeSet<&Path> = self.buffers.keys().filter_map(|path| path.parent()).collect();
            let under = self.folders.iter().flat_map(|folder| walk(folder, usize::MAX));
            let found = beside.into_iter().flat_map(|folder| walk(folder, 1)).chain(under);
            let all = found.chain(self.buffers.keys().cloned());
            all.filter(|path| Language::of(path).is_some() && self.built_in_at(path).is_none()).collect()
        });
        files.iter().map(PathBuf::as_path).filter(move |path| Language::of(path) == Some(language))
    }

    /// A module, and those that may use it at any remove, going by the words in their texts.
    pub fn possible_users(&self, module: &Path) -> Vec<PathBuf> {
        let others = self.files(Language::Module).filter(|path| *path != module);
        let mut others: Vec<_> = others.map(|path| (path, self.source(path))).collect();
        let mut users = vec![module.to_owned()];
        let mut next = 0;
        while let Some(name) = users.get(next).map(|path| stem(path)) {
            let found = others.extract_if(.., |(_, text)| find_word(text, &name).next().is_some());
            users.extend(found.map(|(path, _)| path.to_owned()));
            next += 1;
        }
        users
    }
}

fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || SKIPPED.contains(&&*name))
    };
    let entries = walkdir::WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(is_wanted);
    let paths = entries.take(MOST_ENTRIES).flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| Language::of(path).is_some() && path.is_file())
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

/// A path without `..`, so that it can be the key of a buffer.
pub fn normal(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        if !(part == Component::ParentDir && result.pop()) {
            result.push(part);
        }
    }
    result
}
