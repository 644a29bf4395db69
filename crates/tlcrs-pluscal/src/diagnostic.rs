//! What can be wrong with an algorithm.

use tlcrs_syntax::{Span, WarningKind};

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The place to point at.
    pub span: Span,
    /// What is wrong: lower case, with no full stop and no location.
    pub message: String,
    /// Another place that bears on it, with a label.
    pub related: Option<(Span, String)>,
    /// What would probably mend it.
    pub hint: Option<String>,
    /// Its kind, if it is a warning.
    pub kind: Option<WarningKind>,
}

impl Diagnostic {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), related: None, hint: None, kind: None }
    }

    pub(crate) fn warning(kind: WarningKind, span: Span, message: impl Into<String>) -> Self {
        Self { kind: Some(kind), ..Self::new(span, message) }
    }

    pub(crate) fn related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        Self::new(span, format!("this is nested deeper than the limit of {} levels", crate::MAX_NESTING))
    }
}

/// What the passes have found. Each goes on after an error, so that one run shows them all.
#[derive(Default)]
pub(crate) struct Findings {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Findings {
    pub fn error(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    /// The warnings, or else the errors, in the order of the text and with one for each place.
    pub fn finish(self) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let tidy = |mut found: Vec<Diagnostic>| {
            found.sort_by_key(|diagnostic| diagnostic.span);
            found.dedup_by_key(|diagnostic| diagnostic.span);
            found
        };
        if self.errors.is_empty() { Ok(tidy(self.warnings)) } else { Err(tidy(self.errors)) }
    }
}
