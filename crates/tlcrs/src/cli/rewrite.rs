//! Changes a user's file in place, and loses nothing of it.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use tlcrs_check::Diagnostic;

pub type Errors = Vec<Diagnostic>;

pub fn read(path: &Path) -> Result<Arc<str>, Errors> {
    tlcrs_model::Sources::new().read(path).map_err(|error| failed("read", path, &error))
}

pub fn copy(from: &Path, to: &Path) -> Result<(), Errors> {
    fs::read(from).and_then(|bytes| fs::write(to, bytes)).map_err(|error| failed("write", to, &error))
}

/// Gives a file new text, all at once. Its permissions stay, and so does a link to it.
pub fn replace(path: &Path, text: &str) -> Result<(), Errors> {
    replace_with(path, text, with_old_bytes)
}

/// The same, where `encode` makes the file's bytes from the text and the bytes that it has now.
pub fn replace_with(path: &Path, text: &str, encode: fn(&str, &[u8]) -> Vec<u8>) -> Result<(), Errors> {
    let write = || {
        let Ok(target) = path.canonicalize() else {
            return fs::write(path, text);
        };
        let permissions = target.metadata()?.permissions();
        if permissions.readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        file.write_all(&encode(text, &fs::read(&target)?))?;
        file.as_file().set_permissions(permissions)?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| failed("write", path, &error))
}

/// Reading replaces bytes that are not UTF-8, as in a Latin-1 comment. This puts them back.
fn with_old_bytes(text: &str, old: &[u8]) -> Vec<u8> {
    let mut originals = HashMap::<_, VecDeque<_>>::new();
    for line in old.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_ascii()) {
        originals.entry(String::from_utf8_lossy(line)).or_default().push_back(line);
    }
    let mut bytes = Vec::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let (content, end) = line.split_at(line.trim_end_matches(['\n', '\r']).len());
        bytes.extend(originals.get_mut(content).and_then(VecDeque::pop_front).unwrap_or(content.as_bytes()));
        bytes.extend(end.as_bytes());
    }
    bytes
}

pub fn failed(verb: &str, path: &Path, error: &io::Error) -> Errors {
    vec![Diagnostic::new(format!("cannot {verb} {}: {error}", path.display()), None)]
}
