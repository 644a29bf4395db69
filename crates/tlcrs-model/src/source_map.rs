//! The texts of one load, and the way from a span to a line and column.

use crate::{FileId, Span};
use indexmap::IndexMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use tlcrs_pluscal::Prepared;
use tlcrs_syntax::{LineIndex, Position};

/// What a [`SourceText`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// Modules of the user's.
    Module,
    /// A module built into tlcrs.
    BuiltIn,
    /// A config file.
    Config,
    /// An expression from the caller.
    Expression,
}

/// One text.
#[derive(Clone, Debug)]
pub struct SourceText {
    /// Where it was found, or a name for display if it is not a file.
    pub path: PathBuf,
    /// The text. Spans are byte ranges of it. It may have a PlusCal translation that the file lacks.
    pub text: Arc<str>,
    /// What it holds.
    pub kind: SourceKind,
    /// Its PlusCal algorithm, with its outline and the way back to it from the translation.
    pub pluscal: Option<Arc<Prepared>>,
    /// The offsets and names of the modules that follow the first.
    pub(crate) trailing: Vec<(u32, String)>,
    lines: OnceLock<LineIndex>,
}

impl SourceText {
    pub(crate) fn new(path: PathBuf, text: Arc<str>, kind: SourceKind) -> Self {
        Self { path, text, kind, pluscal: None, trailing: Vec::new(), lines: OnceLock::new() }
    }

    /// The text as the user sees it.
    pub fn written(&self) -> &Arc<str> {
        self.pluscal.as_ref().map_or(&self.text, |pluscal| &pluscal.written)
    }

    /// Where a span is in [`SourceText::written`]. A part of a translation that was made in memory
    /// is at the part of the algorithm that it comes from.
    pub fn in_written(&self, span: Span) -> Span {
        self.pluscal.as_ref().map_or(span, |pluscal| pluscal.in_written(span))
    }

    fn module_at(&self, offset: u32) -> String {
        match self.trailing.iter().rfind(|(start, _)| *start <= offset) {
            Some((_, name)) => name.clone(),
            None => self.path.file_stem().unwrap_or_default().display().to_string(),
        }
    }
}

/// The texts that spans point into.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    texts: IndexMap<FileId, Arc<SourceText>, ahash::RandomState>,
    /// The names of the modules, dependencies first: TLC's "Semantic processing of module" lines.
    pub processed: Vec<String>,
}

impl SourceMap {
    /// The text with this id, which must come from a span of the same load.
    pub fn get(&self, file: FileId) -> &SourceText {
        &self.texts[&file]
    }

    /// Every text, with modules in the order in which TLC reads them.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceText)> {
        self.texts.iter().map(|(&file, text)| (file, &**text))
    }

    /// The files that hold modules, root first: TLC's "Parsing file" lines.
    pub fn parsed(&self) -> impl Iterator<Item = &SourceText> {
        let texts = self.iter().map(|(_, text)| text);
        texts.filter(|text| matches!(text.kind, SourceKind::Module | SourceKind::BuiltIn))
    }

    /// The text that a span covers.
    pub fn snippet(&self, span: Span) -> &str {
        &self.get(span.file).text[span.range()]
    }

    /// The module, lines and columns of a span, in the text as the user sees it.
    pub fn locate(&self, span: Span) -> Location {
        let source = self.get(span.file);
        let lines = source.lines.get_or_init(|| LineIndex::new(source.written()));
        let (start, end) = lines.bounds(source.written(), source.in_written(span));
        Location { module: source.module_at(span.start), start, end }
    }

    /// An id that no text has, and that no built-in module will have.
    pub(crate) fn next_id(&self) -> FileId {
        FileId(self.texts.len() as u32)
    }

    /// Puts these files first, in this order.
    pub(crate) fn reorder(&mut self, files: impl IntoIterator<Item = FileId>) {
        let mut rest = std::mem::take(&mut self.texts);
        let first = files.into_iter().filter_map(|file| rest.swap_remove_entry(&file));
        self.texts.extend(first);
        self.texts.extend(rest);
    }

    pub(crate) fn insert(&mut self, file: FileId, text: SourceText) {
        self.texts.insert(file, Arc::new(text));
    }
}

/// A place in a module. It displays as TLC's `line 5, col 12 to line 5, col 54 of module M`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The outermost module around it.
    pub module: String,
    /// Its first character.
    pub start: Position,
    /// Its last character.
    pub end: Position,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { module, start, end } = self;
        write!(
            f,
            "line {}, col {} to line {}, col {} of module {module}",
            start.line, start.column, end.line, end.column
        )
    }
}
