//! The reading of modules in SANY's words, from which editors place their markers.
//!
//! Such a reader gives each message to the file of the last `Parsing file` or `Semantic processing`
//! line, and takes all that follows a message for a part of it.

use std::path::Path;

use tlcrs_check::failure::Cause;
use tlcrs_check::{Diagnostic, Failure};
use tlcrs_model::{Class, FileId, SourceKind, SourceMap, SourceText};
use tlcrs_pluscal::Document;

use super::output::Output;

/// What reading a root module came to.
pub struct Reading<'a> {
    /// The modules that were read.
    pub sources: &'a SourceMap,
    /// The errors, if there are any.
    pub failure: Option<&'a Failure>,
    /// The warnings to give. Only those in modules can be.
    pub warnings: &'a [Diagnostic],
    /// Whether to warn of a translation that does not have its checksums.
    pub compares_checksums: bool,
    /// The folder in which the built-in modules are said to be.
    pub built_in: &'a Path,
}

impl Reading<'_> {
    /// Lists the modules by their absolute paths, each with its messages.
    pub fn write(&self, console: &dyn Output) {
        let errors = self.failure.map_or(&[][..], Failure::errors);
        let is_syntax = self.failure.is_some_and(|failure| matches!(failure.cause, Cause::Load(Class::Syntax)));
        let (syntax, semantic) = if is_syntax { (errors, &[][..]) } else { (&[][..], errors) };
        for text in self.sources.parsed() {
            console.line(&match text.kind {
                SourceKind::BuiltIn => format!("Parsing file {} (built in)", self.built_in.join(&text.path).display()),
                _ => format!("Parsing file {}", std::path::absolute(&text.path).unwrap_or(text.path.clone()).display()),
            });
            in_file(syntax, text).for_each(|error| console.line(&parse_error(error)));
        }
        // The root module could not be read.
        errors.iter().filter(|error| error.location.is_none()).for_each(|error| console.line(&parse_error(error)));
        if !semantic.is_empty() {
            console.line("Semantic errors:\n");
        }
        let mut files: Vec<_> = self.sources.parsed().map(|text| (name(text), text)).collect();
        for processed in &self.sources.processed {
            console.line(&format!("Semantic processing of module {processed}"));
            files
                .extract_if(.., |(name, _)| name == processed)
                .for_each(|(_, it)| self.messages(console, it, semantic));
        }
        // A translation that does not parse may have been edited all the more.
        files.into_iter().for_each(|(_, text)| self.messages(console, text, &[]));
    }

    fn messages(&self, console: &dyn Output, text: &SourceText, errors: &[Diagnostic]) {
        // A reader would take a message without a range for the end of the one before it.
        let changed = self.compares_checksums.then(|| divergence(text)).flatten();
        let warnings = Vec::from_iter(changed.into_iter().chain(in_file(self.warnings, text).map(ranged)));
        let errors = Vec::from_iter(in_file(errors, text).map(ranged));
        if !errors.is_empty() {
            console.line(&format!("*** Errors: {}\n\n{}", errors.len(), errors.join("\n")));
        }
        if !warnings.is_empty() {
            console.line(&format!("*** Warnings: {}\n\n{}", warnings.len(), warnings.join("\n")));
        }
    }
}

fn name(text: &SourceText) -> String {
    text.path.file_stem().unwrap_or_default().display().to_string()
}

fn in_file<'d>(found: &'d [Diagnostic], text: &'d SourceText) -> impl Iterator<Item = &'d Diagnostic> {
    found.iter().filter(|it| it.location.as_ref().is_some_and(|at| at.file() == text.path && at.module().is_some()))
}

/// On one line, with the place first: a reader stops at the first line and column that it meets.
fn parse_error(error: &Diagnostic) -> String {
    let place = error.location.as_ref().map_or(String::new(), |location| {
        let (line, column) = location.start();
        format!("Error at line {line}, column {column} of module {}: ", location.module().unwrap_or_default())
    });
    let hint = error.hint.as_ref().map_or(String::new(), |hint| format!("; {hint}"));
    format!("***Parse Error***\n{place}{}{hint}\n", error.message).replace("\n\n", "\n")
}

fn ranged(found: &Diagnostic) -> String {
    let place = found.location.as_ref().map(|location| location.origin().to_string()).unwrap_or_default();
    let hint = found.hint.as_ref().map_or(String::new(), |hint| format!("{hint}\n"));
    format!("{place}\n\n{}\n{hint}", found.message)
}

/// Editors look for these phrases before they write over a translation that was edited by hand.
fn divergence(text: &SourceText) -> Option<String> {
    let (document, name) = (Document::find(text.written(), FileId::default())?, name(text));
    let message = match document.changes_since_checksums() {
        (true, true) => {
            format!("The PlusCal algorithm of {name} and its TLA+ translation have changed since the last translation.")
        }
        (false, true) => format!("The TLA+ translation of {name} has been edited since it was made."),
        (true, false) => format!("The PlusCal algorithm of {name} has changed since it was translated."),
        (false, false) => return None,
    };
    Some(format!("In module {name}\n\n{message}\n"))
}
