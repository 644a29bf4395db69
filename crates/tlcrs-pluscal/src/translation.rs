//! Runs the passes.

use tlcrs_syntax::{FileId, MAX_SOURCE_BYTES, Span};

use crate::diagnostic::{Diagnostic, Findings};
use crate::{Options, Outline, SourceMap, checksum, emit, labels, macros, names, parse};

/// Room for [`crate::MAX_NESTING`] levels, in every pass.
pub(crate) const STACK_BYTES: usize = if cfg!(debug_assertions) { 64 } else { 16 } << 20;

/// The TLA+ of an algorithm, and what is known about it.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The lines that go between the markers, each ending in LF.
    pub text: String,
    /// The way from that text back to the algorithm.
    pub map: SourceMap,
    /// The algorithm's structure.
    pub outline: Outline,
    /// The options that were used, with those of the file.
    pub options: Options,
    /// Whether the config must give `defaultInitValue` a value.
    pub uses_default_value: bool,
    /// Places at which the translation does not say what the algorithm seems to.
    pub warnings: Vec<Diagnostic>,
    /// `chksum(pcal)`
    pub(crate) algorithm_checksum: u32,
}

/// Translates the algorithm at `start`. For `hidden_lines`, see [`parse::parse`].
pub(crate) fn translate(
    source: &str,
    file: FileId,
    start: usize,
    hidden_lines: u32,
    options: &Options,
) -> Result<Translation, Vec<Diagnostic>> {
    if source.len() > MAX_SOURCE_BYTES {
        let message = format!("this file is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
        return Err(vec![Diagnostic::new(Span::new(file, 0, 0), message)]);
    }
    stacker::grow(STACK_BYTES, || {
        let (options, warning) = options.with_statement(source, file);
        let mut findings = Findings { errors: Vec::new(), warnings: Vec::from_iter(warning) };
        let mut algorithm = parse::parse(source, file, start, hidden_lines).map_err(|error| vec![error])?;
        if let Some(fair) = algorithm.features.fair_body.filter(|_| options.version != Some(1500)) {
            let error = Diagnostic::new(fair, "only a process can be marked `fair`");
            findings.error(error.hint("start the algorithm with `--fair algorithm`"));
        }
        macros::expand(&mut algorithm, &mut findings).map_err(|error| vec![error])?;
        labels::apply(&mut algorithm, &options, &mut findings);
        let comments = names::rename(&mut algorithm, &mut findings);
        let (text, map, outline) = emit::emit(source, &algorithm, &comments, &options, &mut findings);
        let warnings = findings.finish()?;
        let algorithm_checksum = checksum::of_algorithm(&algorithm, &options);
        let uses_default_value = algorithm.features.default_value;
        Ok(Translation { text, map, outline, options, uses_default_value, warnings, algorithm_checksum })
    })
}
