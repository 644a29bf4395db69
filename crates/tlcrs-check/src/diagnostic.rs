//! Errors and warnings, with their places in the source.

use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::sync::Arc;

use tlcrs_eval::{EvalError, Role};
use tlcrs_library::{ErrorKind, Notice};
use tlcrs_model::{SourceMap, Span, WarningKind};
use tlcrs_syntax::{LineIndex, SyntaxError};

use crate::Location;

/// An error or a warning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, with the offending values.
    pub message: String,
    /// Where.
    pub location: Option<Location>,
    /// Another place that bears on it, with a label.
    pub related: Option<(Location, String)>,
    /// The operator calls that led there, outermost first.
    pub calls: Vec<Call>,
    /// What would probably mend it.
    pub hint: Option<String>,
    /// Which warning it is, if it is one.
    #[doc(hidden)]
    pub kind: Option<WarningKind>,
    /// The change that the hint speaks of, if an editor can make it.
    #[doc(hidden)]
    pub fix: Option<Box<QuickFix>>,
}

/// A change to the sources that mends a warning.
#[derive(Clone, Debug, PartialEq)]
pub struct QuickFix {
    /// What a menu calls it.
    pub title: String,
    /// Its edits, which do not overlap.
    pub edits: Vec<Edit>,
}

/// A replacement in one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// What goes. Its `bytes` are empty for an insertion.
    pub location: Location,
    /// What comes.
    pub text: String,
}

/// One operator call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// The operator's name.
    pub name: String,
    /// Where it is called.
    pub location: Location,
    /// Whether only a PlusCal translation has it, as with the call of a label's action.
    #[doc(hidden)]
    pub is_generated: bool,
}

impl Diagnostic {
    /// The stable name of a warning, as `tlcrs explain` and `\* allow:` take it. An error has none.
    pub fn name(&self) -> Option<&'static str> {
        self.kind.map(WarningKind::name)
    }

    pub(crate) fn warning(kind: WarningKind, message: impl Into<String>, sources: &SourceMap, span: Span) -> Self {
        Self { kind: Some(kind), ..Self::new(message, Some(Location::new(sources, span))) }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn with_related(self, sources: &SourceMap, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((Location::new(sources, span), label.into())), ..self }
    }

    /// Adds a quick fix, unless it would edit text that is generated.
    pub(crate) fn with_fix(self, title: String, sources: &SourceMap, edits: Vec<(Span, String)>) -> Self {
        let is_generated =
            |span: Span| sources.get(span.file).pluscal.as_ref().is_some_and(|it| it.origin(span).is_some());
        if edits.iter().any(|&(span, _)| is_generated(span)) {
            return self;
        }
        let edits = edits.into_iter().map(|(span, text)| Edit { location: Location::new(sources, span), text });
        Self { fix: Some(Box::new(QuickFix { title, edits: edits.collect() })), ..self }
    }

    #[doc(hidden)]
    pub fn new(message: impl Into<String>, location: Option<Location>) -> Self {
        Self { message: message.into(), location, related: None, calls: Vec::new(), hint: None, kind: None, fix: None }
    }

    #[doc(hidden)]
    pub fn from_load(found: &tlcrs_model::Diagnostic, sources: &SourceMap) -> Self {
        let locate = |span| Location::new(sources, span);
        Self {
            related: found.related.clone().map(|(span, label)| (locate(span), label)),
            hint: found.hint.clone(),
            kind: found.kind,
            ..Self::new(&found.message, found.span.map(locate))
        }
    }

    #[doc(hidden)]
    pub fn from_syntax(error: SyntaxError, file: &Path, source: Arc<str>) -> Self {
        let location = Location::in_file(file, &source, &LineIndex::new(&source), error.span);
        Self { hint: error.hint, ..Self::new(error.message, Some(location)) }
    }

    #[doc(hidden)]
    pub fn from_pluscal(found: Vec<tlcrs_pluscal::Diagnostic>, file: &Path, source: &Arc<str>) -> Vec<Self> {
        let lines = LineIndex::new(source);
        let locate = |span| Location::in_file(file, source, &lines, span);
        let convert = |found: tlcrs_pluscal::Diagnostic| Self {
            related: found.related.map(|(span, label)| (locate(span), label)),
            hint: found.hint,
            kind: found.kind,
            ..Self::new(found.message, Some(locate(found.span)))
        };
        found.into_iter().map(convert).collect()
    }

    #[doc(hidden)]
    pub fn from_eval(error: &EvalError, sources: &SourceMap) -> Self {
        let call = |call: &tlcrs_library::Call| Call {
            name: call.name.clone(),
            location: Location::new(sources, call.span),
            is_generated: crate::pluscal::is_generated(sources, call),
        };
        let mut inside_out = [error.span].into_iter().chain(error.calls.iter().rev().map(|call| call.span));
        Self {
            related: inside_out.find_map(|span| crate::pluscal::statement_at(sources, span)),
            calls: error.calls.iter().map(call).collect(),
            hint: unassigned_hint(error),
            ..Self::new(&error.message, Some(Location::new(sources, error.span)))
        }
    }

    #[doc(hidden)]
    pub fn from_notice(notice: Notice, sources: &SourceMap) -> Self {
        Self::warning(notice.kind, notice.message, sources, notice.span)
    }
}

fn unassigned_hint(error: &EvalError) -> Option<String> {
    let ErrorKind::Unassigned(names) = &error.kind else {
        return None;
    };
    Some(match (error.subject.role, &names[..]) {
        (Role::Init, [name, ..]) => {
            format!("every variable needs a first value, as in `/\\ {name} = ...` or `/\\ {name} \\in ...`")
        }
        (_, [name]) => {
            format!("a variable does not keep its value by itself; add `/\\ UNCHANGED {name}`")
        }
        _ => format!("a variable does not keep its value by itself; add `/\\ UNCHANGED <<{}>>`", names.join(", ")),
    })
}

/// The message, then the location in brackets.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{} ({location})", self.message),
            None => f.write_str(&self.message),
        }
    }
}
