//! Stretches of source text.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tlcrs_model::{SourceKind, SourceMap, Span};
use tlcrs_syntax::{LineIndex, Position};

/// A stretch of source text. It displays as in TLC: `line 5, col 12 to line 5, col 54 of module M`.
#[derive(Clone, PartialEq)]
pub struct Location(Arc<LocationData>);

#[derive(PartialEq)]
struct LocationData {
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
        Self(Arc::new(LocationData {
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
    pub(crate) fn in_file(file: &Path, source: &Arc<str>, lines: &LineIndex, span: Span) -> Self {
        let (start, end) = lines.bounds(source, span);
        let module = file.file_stem().map(|stem| stem.display().to_string());
        Self(Arc::new(LocationData {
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
