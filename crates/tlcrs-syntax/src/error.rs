//! The one error of this crate.

use crate::Span;

/// Why a text was refused, in words for its author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// The place to point at.
    pub span: Span,
    /// What is wrong: lower case, with no full stop and no location.
    pub message: String,
    /// What would probably mend it.
    pub hint: Option<String>,
}

impl SyntaxError {
    /// An error without a hint.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: None }
    }

    pub(crate) fn unclosed_module(end: Span) -> Self {
        Self::new(end, "the module has no closing line").with_hint("end it with a line of `====`")
    }

    /// The same error with a hint.
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
