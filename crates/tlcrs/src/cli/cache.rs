//! The checkpoints of a long run that has no `-metadir`, which go in the user's cache folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use tlcrs_engine::Network;

/// A checkpoint that nobody has gone on from for this long is deleted.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The program's folder in the user's cache.
fn home() -> PathBuf {
    let cache = etcetera::choose_base_strategy().map_or_else(|_| std::env::temp_dir(), |folders| folders.cache_dir());
    cache.join("tlcrs")
}

/// Where the language server puts copies of the built-in modules, when an editor is to show one.
pub fn built_in_modules() -> PathBuf {
    home().join(concat!("modules-", env!("CARGO_PKG_VERSION")))
}

/// The cache, which has a folder for each run.
fn root() -> PathBuf {
    home().join("checkpoints")
}

/// The folder for a new run, which is made when it is needed. The hosts of a cluster all take the
/// name that host 0 chooses, so that one command lets them all go on.
pub fn folder(module: &str, network: Option<&dyn Network>) -> PathBuf {
    let own = format!("{module}-{}-{}", chrono::Local::now().format("%Y%m%d-%H%M%S"), std::process::id());
    // If a host is lost, the search says so.
    let messages = network.and_then(|network| network.exchange(vec![own.clone().into(); network.hosts()]).ok());
    let name = messages.map_or(own, |messages| String::from_utf8_lossy(&messages[0]).into_owned());
    root().join(name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"))
}

/// Whether a folder is that of a run in the cache.
pub fn holds(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    folder.parent().is_some_and(|parent| parent == root() || root().canonicalize().is_ok_and(|root| root == parent))
}

/// Makes the cache ready for a checkpoint. If that fails, so will the checkpoint, which says why.
pub fn prepare() {
    let _ = fs::create_dir_all(root());
    // States can hold whatever the spec has read.
    #[cfg(unix)]
    let _ = fs::set_permissions(root(), std::os::unix::fs::PermissionsExt::from_mode(0o700));
    for run in root().read_dir().into_iter().flatten().flatten() {
        let changed = run.metadata().and_then(|folder| folder.modified());
        if changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            let _ = fs::remove_dir_all(run.path());
        }
    }
}

/// Deletes a run's folder from the cache if its search has ended for good, or it has no checkpoint.
pub fn clean(folder: &Path, has_ended: bool) {
    if holds(folder) {
        let _ = if has_ended { fs::remove_dir_all(folder) } else { fs::remove_dir(folder) };
    }
}

/// This process's command, for a POSIX shell, changed to go on from the checkpoint in `folder`.
pub fn command_to_go_on(folder: &Path) -> String {
    let quoted = |word: &OsString| {
        let word = word.to_string_lossy();
        shlex::try_quote(&word).expect("no argument or path has a null byte").into_owned()
    };
    let mut words: Vec<_> = std::env::args_os().collect();
    let flag = [OsString::from("-recover"), folder.into()];
    if !words.windows(2).any(|pair| pair == flag) {
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        words.splice(end..end, flag);
    }
    let command = Vec::from_iter(words.iter().map(quoted)).join(" ");
    match std::env::current_dir() {
        Ok(here) => format!("cd {} && {command}", quoted(&here.into())),
        Err(_) => command,
    }
}
