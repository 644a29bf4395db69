//! The file of `--baseline`.

use std::io::ErrorKind;
use std::path::Path;

use tlcrs_check::Failure;
use tlcrs_check::mutate::auto::baseline::Baseline;
use tlcrs_model::Sources;

use crate::cli::rewrite;

const PREAMBLE: &str =
    "# The survivors that `tlcrs mutate --auto --baseline` accepts. Give each its reason after `why:`.";

/// A file that is missing counts as empty only if it is about to be written.
pub(super) fn read(path: &Path, will_write: bool) -> Result<Baseline, Failure> {
    let failed = |problem: String| Failure::other(format!("{}: {problem}", path.display()));
    match Sources::new().read(path) {
        Ok(text) => Baseline::parse(&text).map_err(|malformed| failed(malformed.to_string())),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(failed(error.to_string())),
        Err(_) if will_write => Ok(Baseline { comments: vec![PREAMBLE.into()], entries: Vec::new() }),
        Err(_) => Err(failed("there is no such baseline; --update-baseline writes the first".into())),
    }
}

/// Writes the file all at once, with the line ends that it had.
pub(super) fn write(path: &Path, baseline: &Baseline) -> Result<(), Failure> {
    let has_crlf = rewrite::read(path).is_ok_and(|old| old.contains("\r\n"));
    let text = baseline.to_string().replace('\n', if has_crlf { "\r\n" } else { "\n" });
    // If this fails, so does the write, with the better message.
    let _ = path.parent().map(std::fs::create_dir_all);
    rewrite::replace(path, &text).map_err(|errors| Failure::other(errors[0].message.clone()))
}
