//! The text that a checker should read in place of a module that has an algorithm.

use std::ops::Range;
use std::sync::Arc;

use tlcrs_syntax::ast::{Module, UnitKind};
use tlcrs_syntax::{FileId, Span, WarningKind};

use super::compare::Difference;
use super::document::{Checksums, Document};
use super::review::{Review, Status};
use crate::{Diagnostic, Label, Options, Outline, Routine, SourceMap, Statement, Translation};

/// The names that every translation defines.
const ALWAYS_DEFINED: [&str; 4] = ["vars", "Init", "Next", "Spec"];

/// A module with an algorithm, ready to be checked. Every span in it is of [`Prepared::text`].
#[derive(Clone, Debug)]
pub struct Prepared {
    /// The text to check: the file's, with a new translation if it had none or a stale one.
    pub text: Arc<str>,
    /// The file's own text.
    pub written: Arc<str>,
    /// The algorithm and the way back to it, unless the translation in `text` is not its own.
    pub algorithm: Option<(Outline, SourceMap)>,
    /// What the user should be told.
    pub warnings: Vec<Diagnostic>,
    /// What was replaced in `written`, and what stands for it in `text`.
    pub(super) replaced: Option<(Range<usize>, Range<usize>)>,
    /// Those with which the algorithm is translated.
    pub(super) options: Options,
}

/// `None` if the module has no algorithm. The spans of errors are of `written`.
pub fn prepare(written: &Arc<str>, file: FileId) -> Result<Option<Prepared>, Vec<Diagnostic>> {
    let Some(document) = Document::find(written, file) else {
        return Ok(None);
    };
    let as_written = |algorithm, options, warnings| {
        Ok(Some(Prepared {
            text: written.clone(),
            written: written.clone(),
            algorithm,
            warnings,
            replaced: None,
            options,
        }))
    };
    let unchecked = |warning| {
        as_written(
            None,
            Options::default(),
            vec![Diagnostic { kind: Some(WarningKind::UncheckedAlgorithm), ..warning }],
        )
    };
    let header = document.span(&document.header);
    if !document.has_translation() {
        if !document.has_algorithm() {
            return Ok(None);
        }
        // If the module does not parse, its error is the same with a translation.
        if let Ok(parsed) = tlcrs_syntax::parse_file(written, file) {
            let place = document.block.as_ref().map_or(header.start, |block| block.start as u32);
            let mut modules = [&parsed.main].into_iter().chain(parsed.others.iter().flat_map(|other| &other.module));
            let Some(module) = modules.find(|module| (module.span.start..module.span.end).contains(&place)) else {
                return Ok(None);
            };
            if let Some((name, span)) = own_definition(module) {
                let message = format!("this algorithm is not checked, since the module defines `{name}` itself");
                return unchecked(Diagnostic::new(header, message).related(span, "defined here"));
            }
        }
    }
    let (review, matching) = match document.review_and_match(&Options::default()) {
        Ok(found) => found,
        Err(errors) if !document.has_translation() || document.checksum_holds() == Some(true) => return Err(errors),
        Err(_) if !document.is_plausible => return Ok(None),
        Err(mut errors) => {
            let error = errors.swap_remove(0);
            let message =
                format!("the translation is checked, and not the algorithm, which has an error: {}", error.message);
            return unchecked(Diagnostic { message, ..error });
        }
    };
    match &review.status {
        Status::Missing | Status::Stale(_) => translated(&document, written, review).map(Some),
        Status::Edited(difference) => unchecked(ambiguous(&document, difference, "was edited by hand")),
        Status::Unverified(difference) => unchecked(ambiguous(&document, difference, "has no checksum")),
        Status::Current => {
            let fairness = review.fairness_warning(&document);
            let mut translation = review.translation;
            let block = document.block.clone().unwrap_or_default();
            translation.map.relocate(block.clone(), |new| {
                let old = matching.as_ref().map_or(new.clone(), |matching| matching.in_old(new));
                block.start + old.start..block.start + old.end
            });
            translation.warnings.extend(fairness);
            as_written(Some((translation.outline, translation.map)), translation.options, translation.warnings)
        }
    }
}

/// A definition with which a translation would clash: the algorithm is then only a comment.
fn own_definition(module: &Module) -> Option<(&str, Span)> {
    module.units.iter().find_map(|unit| match &unit.kind {
        UnitKind::Definition(definition) if ALWAYS_DEFINED.contains(&definition.name.text.as_str()) => {
            Some((definition.name.text.as_str(), definition.name.span))
        }
        _ => None,
    })
}

fn translated(document: &Document, written: &Arc<str>, review: Review) -> Result<Prepared, Vec<Diagnostic>> {
    let (is_stale, fairness) = (matches!(review.status, Status::Stale(_)), review.fairness_warning(document));
    let mut prepared = with_translation(document, written, review.translation)?;
    let new = Document::find(&prepared.text, document.file).expect("the algorithm is still there");
    let header = new.span(&new.header);
    if is_stale {
        let message = "the translation in this file is stale, so the algorithm is checked instead";
        let warning = Diagnostic::warning(WarningKind::StaleTranslation, header, message);
        prepared.warnings.insert(0, warning.hint("`tlcrs translate` brings it up to date"));
    }
    prepared.warnings.extend(fairness.map(|warning| Diagnostic { span: header, ..warning }));
    Ok(prepared)
}

/// The module with its algorithm's translation in place of whatever it has between its markers.
pub(super) fn with_translation(
    document: &Document,
    written: &Arc<str>,
    mut translation: Translation,
) -> Result<Prepared, Vec<Diagnostic>> {
    let edit = document.edit(&translation, Checksums::Add, Some("\n")).map_err(|error| vec![error])?;
    let text: Arc<str> = edit.apply(written).into();
    let new = Document::find(&text, document.file).expect("the algorithm is still there");
    if new.header != document.header {
        // The translation stands above the algorithm, which has moved.
        translation = new.translate(&translation.options)?;
    }
    let start = edit.block.start;
    translation.map.relocate(edit.block, |range| start + range.start..start + range.end);
    let inserted = edit.replaced.start..edit.replaced.start + edit.text.len();
    Ok(Prepared {
        text: text.clone(),
        written: written.clone(),
        algorithm: Some((translation.outline, translation.map)),
        warnings: translation.warnings,
        replaced: Some((edit.replaced, inserted)),
        options: translation.options,
    })
}

fn ambiguous(document: &Document, difference: &Difference, reason: &str) -> Diagnostic {
    let first = match (difference.is_in_bullets, &document.text[difference.found.clone()], &*difference.expected) {
        (true, ..) => "the bullets here group otherwise in the algorithm".to_owned(),
        (_, found, "") => format!("it has `{found}` where the algorithm gives nothing more"),
        (_, "", expected) => format!("it ends where the algorithm gives `{expected}`"),
        (_, found, expected) => format!("it has `{found}` where the algorithm gives `{expected}`"),
    };
    let message =
        format!("this translation {reason} and differs from the algorithm, which is therefore not checked: {first}");
    let force = if document.is_edited() { " --force" } else { "" };
    let hint = format!("to check the algorithm instead, run `tlcrs translate{force}`");
    Diagnostic::new(document.span(&difference.found), message).hint(hint)
}

impl Prepared {
    /// Whether `text` has a translation that the file does not.
    pub fn is_translated_in_memory(&self) -> bool {
        self.replaced.is_some()
    }

    /// The algorithm's text that a span of the translation comes from.
    pub fn origin(&self, span: Span) -> Option<Span> {
        self.algorithm.as_ref()?.1.origin(span.range())
    }

    /// The same, unless it comes from the algorithm as a whole, as `Next` does.
    pub fn particular_origin(&self, span: Span) -> Option<Span> {
        let (_, map) = self.algorithm.as_ref()?;
        self.origin(span).filter(|origin| *origin != map.default_origin())
    }

    /// The label whose action holds a span of the translation, with its routine.
    pub fn label(&self, span: Span) -> Option<(&Routine, &Label)> {
        let (outline, map) = self.algorithm.as_ref()?;
        outline.labels().nth(map.step(span.range())?)
    }

    /// The innermost statement whose translation holds a span.
    pub fn statement(&self, span: Span) -> Option<&Statement> {
        self.algorithm.as_ref()?.1.statement(span.range())
    }

    /// Where a span of `text` is in `written`. What exists only in memory is at its origin.
    pub fn in_written(&self, span: Span) -> Span {
        let Some((removed, inserted)) = &self.replaced else {
            return span;
        };
        let span = self.origin(span).unwrap_or(span);
        let moved = |offset: usize, inside: usize| match offset {
            _ if offset <= inserted.start => offset,
            _ if offset >= inserted.end => offset - inserted.end + removed.end,
            _ => inside,
        };
        let Range { start, end } = span.range();
        Span::new(span.file, moved(start, removed.start), moved(end, removed.end))
    }
}
