//! A Java class path. A file in a jar has a path as if the jar were a folder: `lib/a.jar/Module.tla`.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use tlcrs_syntax::MAX_SOURCE_BYTES;
use zip::ZipArchive;

type Archive = ZipArchive<BufReader<File>>;

/// Folders and jars, in order. The jars are opened at the first use, and clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClassPath {
    given: Vec<PathBuf>,
    opened: Arc<OnceLock<Vec<Root>>>,
}

#[derive(Debug)]
struct Root {
    path: PathBuf,
    jar: Option<Mutex<Archive>>,
}

impl ClassPath {
    pub fn push(&mut self, entry: PathBuf) {
        self.given.push(entry);
        self.opened = Arc::default();
    }

    /// The folders and jars that exist.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.opened().iter().map(|root| root.path.as_path())
    }

    /// Whether `path` names a file in one of the jars.
    pub fn holds(&self, path: &Path) -> bool {
        self.in_jar(path).is_some_and(|(jar, name)| jar.index_for_name(&name).is_some())
    }

    /// The bytes at `path`, if that lies in one of the jars.
    pub fn read(&self, path: &Path) -> Option<io::Result<Vec<u8>>> {
        self.in_jar(path).map(|(mut jar, name)| unpack(&mut jar, &name))
    }

    fn in_jar(&self, path: &Path) -> Option<(MutexGuard<'_, Archive>, String)> {
        self.opened().iter().find_map(|root| {
            let (jar, inside) = (root.jar.as_ref()?, path.strip_prefix(&root.path).ok()?);
            let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
            Some((jar.lock().unwrap_or_else(PoisonError::into_inner), parts.join("/")))
        })
    }

    /// Like Java, it passes over an entry that is neither a folder nor a jar.
    fn opened(&self) -> &[Root] {
        self.opened.get_or_init(|| {
            let mut pending: VecDeque<_> = self.given.iter().flat_map(|entry| expand(entry)).collect();
            let (mut roots, mut seen) = (Vec::new(), HashSet::new());
            while let Some(path) = pending.pop_front() {
                if !path.canonicalize().is_ok_and(|real| seen.insert(real)) {
                    continue;
                }
                if path.is_dir() {
                    roots.push(Root { path, jar: None });
                } else if let Ok(file) = File::open(&path)
                    && let Ok(mut jar) = ZipArchive::new(BufReader::new(file))
                {
                    for entry in manifest_class_path(&mut jar).iter().rev() {
                        pending.push_front(path.with_file_name(entry));
                    }
                    roots.push(Root { path, jar: Some(Mutex::new(jar)) });
                }
            }
            roots
        })
    }
}

/// `folder/*` stands for the jars in that folder.
fn expand(entry: &Path) -> Vec<PathBuf> {
    if !entry.ends_with("*") {
        return vec![entry.to_owned()];
    }
    let files = entry.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut jars: Vec<_> = files.map(|file| entry.with_file_name(file.file_name())).collect();
    jars.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar")));
    jars.sort();
    jars
}

/// The entries that a jar's manifest adds after it. A line that starts with a space continues the last.
fn manifest_class_path(jar: &mut Archive) -> Vec<String> {
    let manifest = unpack(jar, "META-INF/MANIFEST.MF").unwrap_or_default();
    let manifest = String::from_utf8_lossy(&manifest).replace('\r', "").replace("\n ", "");
    let entries = manifest.lines().find_map(|line| line.strip_prefix("Class-Path:")).unwrap_or_default();
    entries.split_whitespace().map(|entry| entry.replace("%20", " ")).collect()
}

fn unpack(jar: &mut Archive, name: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match jar.by_name(name)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)? {
        size if size > MAX_SOURCE_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
        _ => Ok(bytes),
    }
}
