//! What can be wrong with a spec or a config.

use crate::{SourceMap, Span, WarningKind};
use tlcrs_syntax::SyntaxError;

/// The kind of a [`Diagnostic`]. TLC has an exit code for each kind of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A module is missing, unreadable or ungrammatical.
    Syntax,
    /// A module breaks a rule of names, arities or levels.
    Semantic,
    /// The config is missing, unreadable or ungrammatical.
    ConfigSyntax,
    /// The config does not fit the spec.
    Config,
    /// The input is valid, but asks for what tlcrs does not do.
    Unsupported,
    /// Not an error.
    Warning,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Its kind.
    pub class: Class,
    /// What is wrong: lower case, with no full stop and no location.
    pub message: String,
    /// The place to point at, if there is one.
    pub span: Option<Span>,
    /// Another place that bears on it, with a label.
    pub related: Option<(Span, String)>,
    /// What would probably mend it.
    pub hint: Option<String>,
    /// Which warning it is, if it is one.
    pub kind: Option<WarningKind>,
}

impl Diagnostic {
    pub(crate) fn new(class: Class, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { class, message: message.into(), span: span.into(), related: None, hint: None, kind: None }
    }

    pub(crate) fn warning(kind: WarningKind, span: Span, message: impl Into<String>) -> Self {
        Self { kind: Some(kind), ..Self::new(Class::Warning, span, message) }
    }

    pub(crate) fn from_syntax(class: Class, error: SyntaxError) -> Self {
        Self::new(class, error.span, error.message).hint(error.hint)
    }

    pub(crate) fn hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.hint = hint.into();
        self
    }

    pub(crate) fn related(mut self, span: Span, label: &str) -> Self {
        self.related = Some((span, label.to_owned()));
        self
    }
}

/// Why there is no model.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", errors[0].message)]
pub struct Failure {
    /// One error or more. The first decides the exit code.
    pub errors: Vec<Diagnostic>,
    /// The warnings so far.
    pub warnings: Vec<Diagnostic>,
    /// The texts read so far.
    pub sources: Box<SourceMap>,
}

impl Failure {
    /// The kind of the first error.
    pub fn class(&self) -> Class {
        self.errors[0].class
    }
}

/// A hint that names the candidate nearest in spelling, if one is near.
pub fn did_you_mean<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<String> {
    let lower = name.to_lowercase();
    let allowed = name.chars().count() / 3;
    let near = candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    let (distance, nearest) = near.min()?;
    (distance <= allowed).then(|| format!("did you mean `{nearest}`?"))
}

/// `no arguments`, `1 argument`, `2 arguments`.
pub(crate) fn arguments(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}
