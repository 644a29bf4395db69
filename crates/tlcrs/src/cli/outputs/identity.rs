//! Whether two paths lead to one file.

use std::path::{Component, Path, PathBuf};

use same_file::Handle;

/// The most links that are followed, which may form a cycle.
const MOST_LINKS: usize = 40;

/// The absolute path without links, `.` or `..` of a file that need not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    follow(&std::path::absolute(path).unwrap_or_else(|_| path.into()), MOST_LINKS)
}

fn follow(path: &Path, links: usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.into();
    };
    let mut folder = follow(parent, links);
    if last == Component::ParentDir {
        folder.pop();
        return folder;
    }
    match folder.join(last).read_link() {
        Ok(target) if links > 0 => follow(&folder.join(target), links - 1),
        _ => folder.join(last),
    }
}

/// Takes paths from [`resolve`]. It sees through hard links too.
pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b || a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Whether it is a device, a pipe or a name for an open stream, such as `/dev/null` or `/dev/stdout`.
/// Those hold no earlier result, and several flags may share one.
pub fn is_stream(path: &Path) -> bool {
    let is_special = path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    let is_standard = || {
        let standard = [Handle::stdout(), Handle::stderr()];
        Handle::from_path(path).is_ok_and(|file| standard.iter().flatten().any(|stream| *stream == file))
    };
    is_special || is_descriptor || is_standard()
}
