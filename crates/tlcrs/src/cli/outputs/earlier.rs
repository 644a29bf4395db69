//! Telling an earlier run's report from any other file, and what takes its place.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How each kind of file that tlcrs writes begins, and something that soon follows.
const SIGNATURES: &[(&str, &str)] = &[
    ("TN:tlcrs\nSF:", ""),
    ("{\n  \"version\": ", "\n  \"tlcrs\": "),
    ("{\n  \"version\": ", "\n  \"exit_code\": "),
    ("<", "<testsuite"),
    ("<!DOCTYPE html>", "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"),
    ("{\n  \"#meta\": {\n    \"format\": \"ITF\",\n    \"source\": ", "\n    \"description\": "),
    ("{\"#meta\":{\"format\":\"tlcrs log\"", ""),
    ("{\"counterexample\":", ""),
    ("---- MODULE ", "\n\nCounterExample ==\n"),
    ("\u{1F}\u{FFFD}\u{8}", tlcrs_library::TRACE_COMMENT),
    ("State 1:\n", ""),
    ("strict digraph DiskGraph {\n", ""),
];

/// Whether a file looks like a report, a trace or a dump of tlcrs.
pub fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = path.is_file() && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok();
    let start = String::from_utf8_lossy(&start);
    read && SIGNATURES.iter().any(|(first, later)| start.starts_with(first) && start.contains(later))
}

/// A hidden name beside a file. What a run that was killed left under it stays, unless it is ours.
pub fn name_aside(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    let mut names = (1_u64..).map(|number| path.with_file_name(format!(".{name}.tlcrs-old-{number}")));
    names.find(|old| !old.exists() || is_ours(old)).expect("the numbers do not end")
}

/// Each flag that names an output, with that word. In a command line that is wrong any word may be out
/// of place, so only a file of ours counts, or a JUnit file that is yet to be made.
pub fn outputs_in(words: &[OsString]) -> Vec<(&'static str, PathBuf)> {
    // A flag, and how many words after it its file can be.
    const FLAGS: [(&str, usize); 7] =
        [("json", 1), ("junit", 1), ("html", 1), ("lcov", 1), ("itf", 1), ("dumpTrace", 2), ("dump", 2)];
    let split = |word: &OsString| match word
        .to_str()
        .filter(|word| word.starts_with('-'))
        .and_then(|word| word.split_once('='))
    {
        Some((flag, value)) => vec![flag.into(), value.into()],
        None => vec![word.clone()],
    };
    let words: Vec<OsString> = words.iter().flat_map(split).collect();
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let name = word.to_str().and_then(|word| word.strip_prefix('-')).unwrap_or_default().trim_start_matches('-');
        for (flag, reach) in FLAGS.into_iter().filter(|(flag, _)| flag.eq_ignore_ascii_case(name)) {
            let is_new_junit = |path: &Path| {
                let is_blank = !path.metadata().is_ok_and(|file| file.len() > 0);
                flag == "junit" && is_blank && path.extension().is_some_and(|extension| extension == "xml")
            };
            let paths = words[at + 1..].iter().take(reach).map(PathBuf::from);
            found.extend(paths.filter(|path| is_ours(path) || is_new_junit(path)).map(|path| (flag, path)));
        }
    }
    found
}
