//! Errors and warnings, with their places in the source.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tlcrs_eval::{ErrorKind, EvalError, Notice, Role};
use tlcrs_model::{SourceKind, SourceMap, Span};
use tlcrs_syntax::{LineIndex, Position, SyntaxError};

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
    #[doc(hidden)]
    pub fn new(message: impl Into<String>, location: Option<Location>) -> Self {
        Self { message: message.into(), location, related: None, calls: Vec::new(), hint: None }
    }

    #[doc(hidden)]
    pub fn from_load(found: &tlcrs_model::Diagnostic, sources: &SourceMap) -> Self {
        let locate = |span| Location::new(sources, span);
        Self {
            related: found.related.clone().map(|(span, label)| (locate(span), label)),
            hint: found.hint.clone(),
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
            ..Self::new(found.message, Some(locate(found.span)))
        };
        found.into_iter().map(convert).collect()
    }

    #[doc(hidden)]
    pub fn from_eval(error: &EvalError, sources: &SourceMap) -> Self {
        let call = |call: &tlcrs_eval::Call| Call {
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
        Self::new(notice.message, Some(Location::new(sources, notice.span)))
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

/// A stretch of source text. It displays as in TLC: `line 5, col 12 to line 5, col 54 of module M`.
#[derive(Clone, PartialEq)]
pub struct Location(Arc<Place>);

#[derive(PartialEq)]
struct Place {
    file: PathBuf,
    module: Option<String>,
    start: Position,
    end: Position,
    source: Arc<str>,
    bytes: Range<usize>,
    /// The part of a PlusCal algorithm that it comes from, if it is in the file's translation.
    origin: Option<Location>,
}

impl Location {
    #[doc(hidden)]
    pub fn new(sources: &SourceMap, span: Span) -> Self {
        let text = sources.get(span.file);
        let found = sources.locate(span);
        let in_module = matches!(text.kind, SourceKind::Module | SourceKind::BuiltIn);
        let in_file = text.pluscal.as_ref().filter(|module| !module.is_translated_in_memory());
        let origin = in_file.and_then(|module| module.particular_origin(span));
        Self(Arc::new(Place {
            origin: origin.map(|origin| Self::new(sources, origin)),
            file: text.path.clone(),
            module: in_module.then_some(found.module),
            start: found.start,
            end: found.end,
            source: text.written().clone(),
            bytes: text.in_written(span).range(),
        }))
    }

    /// A place in a file that has not been loaded.
    fn in_file(file: &Path, source: &Arc<str>, lines: &LineIndex, span: Span) -> Self {
        let (start, end) = lines.bounds(source, span);
        let module = file.file_stem().map(|stem| stem.display().to_string());
        Self(Arc::new(Place {
            file: file.to_owned(),
            module,
            start,
            end,
            source: source.clone(),
            bytes: span.range(),
            origin: None,
        }))
    }

    /// The file, or a name for a text that is not one.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The module. A config, or an expression from the caller, has none.
    pub fn module(&self) -> Option<&str> {
        self.0.module.as_deref()
    }

    /// The line and column of the first character, from 1. Columns count characters.
    pub fn start(&self) -> (u32, u32) {
        (self.0.start.line, self.0.start.column)
    }

    /// The line and column of the last character.
    pub fn end(&self) -> (u32, u32) {
        (self.0.end.line, self.0.end.column)
    }

    /// The text itself.
    pub fn text(&self) -> &str {
        &self.0.source[self.bytes()]
    }

    /// The place to show a person: in a PlusCal algorithm, if this one is in its translation.
    #[doc(hidden)]
    pub fn origin(&self) -> &Self {
        self.0.origin.as_ref().unwrap_or(self)
    }

    /// The whole file's text.
    #[doc(hidden)]
    pub fn source(&self) -> &Arc<str> {
        &self.0.source
    }

    #[doc(hidden)]
    pub fn bytes(&self) -> Range<usize> {
        self.0.bytes.clone()
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ((line, column), (last_line, last_column)) = (self.start(), self.end());
        write!(f, "line {line}, col {column} to line {last_line}, col {last_column} of ")?;
        match self.module() {
            Some(module) => write!(f, "module {module}"),
            None => self.file().display().fmt(f),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
