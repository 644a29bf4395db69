//! `tlcrs -cp tla2tools.jar tla2sany.SANY`, whose output is for an editor to read.

use std::path::Path;

use tlcrs_check::{Diagnostic, Failure, run, warnings};
use tlcrs_model::{SourceMap, Spec as Modules};
use tlcrs_report::text::sany::Reading;
use tlcrs_report::text::{Code, Output};

use super::cache;
use super::console::Console;

/// Reads one root module, and returns the number of its warnings. Nothing goes to stderr, which editors
/// read as a part of the last message.
pub fn parse(spec: &tlcrs_check::Spec, console: &Console) -> Result<usize, Failure> {
    let parsed = run::parse(spec);
    let warnings = parsed.as_ref().map_or(Vec::new(), |modules| warnings::of_modules(modules, spec));
    if parsed.is_err() {
        console.error(Code::ParsingFailed, "Parsing or semantic analysis failed.");
    }
    write(console, &parsed, Some(&warnings));
    parsed.map(|_| warnings.len())
}

/// Lists the modules and their errors. Without `warnings` it gives none at all, as a check does so later.
pub fn write(console: &Console, parsed: &Result<Modules, Failure>, warnings: Option<&[Diagnostic]>) {
    let none = SourceMap::default();
    let sources = parsed.as_ref().map_or_else(|failure| failure.sources.as_deref().unwrap_or(&none), Modules::sources);
    let built_in: &Path = &cache::built_in_modules();
    let (failure, compares_checksums) = (parsed.as_ref().err(), warnings.is_some());
    Reading { sources, failure, warnings: warnings.unwrap_or_default(), compares_checksums, built_in }.write(console);
}
