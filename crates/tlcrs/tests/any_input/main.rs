//! Large and damaged input gets an answer: no panic, no hang, no overflow of the stack.
//! `docs/testing-the-checker.md` tells how to run the fuzzers.

mod fuzz;
mod large;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A run that takes longer is taken to hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// An empty folder, which is left in place for a look at what failed.
fn folder(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("any_input").join(name);
    _ = fs::remove_dir_all(&path);
    fs::create_dir_all(&path).unwrap();
    path
}

/// The program's exit code, if it ends in good order. Its output goes to `log`.
fn run(folder: &Path, arguments: &[&str]) -> Result<i32, String> {
    let log = File::create(folder.join("log")).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_tlcrs"))
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone().unwrap())
        .stderr(log)
        .spawn()
        .unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(2).max(start.elapsed() / 50));
    }
    _ = child.kill();
    let status = child.wait().unwrap();
    let log = fs::read(folder.join("log")).unwrap();
    let log = String::from_utf8_lossy(&log);
    match (status.code(), log.lines().find(|line| line.contains("panicked at"))) {
        (_, Some(panic)) => Err(panic.into()),
        (Some(code), None) => Ok(code),
        (None, None) => Err(format!("{status} after {:?}", start.elapsed())),
    }
}
