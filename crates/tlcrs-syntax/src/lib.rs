//! Internal to tlcrs: the grammars of TLA+ modules and configs, and the trees that they give.
//!
//! Invariants:
//! - Every span is a byte range of the text exactly as it was passed in (BOM and CRs included).
//! - An operator has one name whatever its spelling: see [`ast::Ident`].
//! - No tree is deeper than [`MAX_NESTING`]: chains of one operator are flat.
//!
//! Text goes through `grammar`, where pest reads each expression as a flat list of operands and
//! operators, and then through `build`, which applies bullet columns and precedence ranges.
//! A text with an error is read again by `recover`, a definition at a time, to find the others.
//!
//! This crate knows nothing of files, of what names mean, or of values.

#![forbid(unsafe_code)]

pub mod ast;
mod blocks;
mod build;
pub mod config;
mod error;
mod grammar;
mod limits;
mod lines;
mod operators;
mod recover;
mod span;
mod warning;

pub use error::SyntaxError;
pub use limits::{MAX_MODULES_PER_FILE, MAX_NESTING, MAX_SOURCE_BYTES, MAX_SYNTAX_ERRORS};
pub use lines::{LineIndex, Position};
pub use recover::{SkippedUnit, operator_hint};
pub use span::{FileId, Span};
pub use warning::WarningKind;

use ast::{Ident, Module, ParsedExpr, SourceFile, TrailingModule};
use build::{Builder, vocabulary};
use config::Config;
use grammar::{Rule, Source, next, parse, too_deep};

/// One token of TLA+.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its canonical spelling: `/\` for `\land` and `∧`.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// Parses a .tla file. Text before, between and after its modules is ignored.
pub fn parse_file(text: &str, file: FileId) -> Result<SourceFile, SyntaxError> {
    let source = Source::new(text, file)?;
    let main = parse_module(source, first_header(source)?.start)?;
    Ok(SourceFile { others: trailing_modules(source, main.span.end)?, main })
}

/// What can be read of a .tla file that may have errors.
#[derive(Clone, Debug, PartialEq)]
pub struct RecoveredFile {
    /// The file, with those units of its first module that parse. `None` if it has no module header, or
    /// is too large or too deeply nested.
    pub file: Option<SourceFile>,
    /// The first error of each unit that does not parse, in text order. Empty just when
    /// [`parse_file`] succeeds.
    pub errors: Vec<SyntaxError>,
    /// What is left out of the first module.
    pub skipped: Vec<SkippedUnit>,
}

/// Parses a .tla file, and after an error carries on at the next definition or declaration.
pub fn parse_file_recovering(text: &str, file: FileId) -> RecoveredFile {
    let first = match parse_file(text, file) {
        Ok(parsed) => return RecoveredFile { file: Some(parsed), errors: Vec::new(), skipped: Vec::new() },
        Err(error) => error,
    };
    let start = Source::new(text, file).and_then(|source| Ok((source, first_header(source)?)));
    // A text past a limit is refused at once.
    let Some((source, header)) = start.ok().filter(|_| first != too_deep(first.span)) else {
        return RecoveredFile { file: None, errors: vec![first], skipped: Vec::new() };
    };
    let (main, errors, skipped) = recover::module(source, &header, first);
    let others = trailing_modules(source, main.span.end).unwrap_or_default();
    RecoveredFile { file: Some(SourceFile { main, others }), errors, skipped }
}

fn first_header(source: Source) -> Result<blocks::Header, SyntaxError> {
    blocks::headers(source.text, 0, "MODULE").next().ok_or_else(|| {
        SyntaxError::new(Span::new(source.file, 0, 0), "this file has no module header")
            .with_hint("a module starts with a line such as `---- MODULE Name ----`")
    })
}

fn trailing_modules(source: Source, mut offset: u32) -> Result<Vec<TrailingModule>, SyntaxError> {
    let Source { text, file, .. } = source;
    let mut others = Vec::new();
    while let Some(header) = blocks::headers(text, offset as usize, "MODULE").next() {
        let span = Span::new(file, header.name.start, header.name.end);
        if others.len() + 1 == MAX_MODULES_PER_FILE {
            let message = format!("this file has more than the limit of {MAX_MODULES_PER_FILE} modules");
            return Err(SyntaxError::new(span, message));
        }
        let module = parse_module(source, header.start);
        offset = module.as_ref().map_or_else(|error| error.span.start, |module| module.span.end);
        offset = offset.max(span.end);
        others.push(TrailingModule { name: Ident { text: text[header.name].to_owned(), span }, module });
    }
    Ok(others)
}

fn parse_module(source: Source, start: usize) -> Result<Module, SyntaxError> {
    let source = source.part(start, source.text.len());
    parse(source, Rule::module_file, |whole| {
        let module = Builder::new(source).module(next(&mut whole.clone().into_inner()))?;
        Ok(Module { vocabulary: vocabulary(source, whole)?, ..module })
    })
}

/// Parses a text that is one expression.
pub fn parse_expression(text: &str, file: FileId) -> Result<ParsedExpr, SyntaxError> {
    parse_expression_in(text, Span::new(file, 0, text.len()))
}

/// Parses a part of a text that is one expression. Its bullets have their columns in that text.
pub fn parse_expression_in(text: &str, span: Span) -> Result<ParsedExpr, SyntaxError> {
    let source = Source::new(text, span.file)?.part(span.range().start, span.range().end);
    parse(source, Rule::lone_expression, |whole| {
        let expr = Builder::new(source).expression(next(&mut whole.clone().into_inner()))?;
        Ok(ParsedExpr { expr, vocabulary: vocabulary(source, whole)? })
    })
    .map_err(|error| recover::expression(source, span.range().start, error))
}

/// Parses a .cfg file.
pub fn parse_config(text: &str, file: FileId) -> Result<Config, SyntaxError> {
    config_in(Source::new(text, file)?)
}

/// Parses the block `---- CONFIG name ----` of a .tla file, if it has one.
pub fn parse_embedded_config(text: &str, file: FileId, name: &str) -> Result<Option<Config>, SyntaxError> {
    let source = Source::new(text, file)?;
    let block = blocks::config_block(text, name);
    block.map(|block| config_in(source.part(block.start, block.end))).transpose()
}

/// All the errors of a .cfg file: the first of each section and of each constant's entry.
pub fn config_errors(text: &str, file: FileId) -> Vec<SyntaxError> {
    Source::new(text, file).map_or_else(|error| vec![error], |source| errors_of_config(source, 0))
}

/// All the errors of the block `---- CONFIG name ----` of a .tla file.
pub fn embedded_config_errors(text: &str, file: FileId, name: &str) -> Vec<SyntaxError> {
    match (Source::new(text, file), blocks::config_block(text, name)) {
        (Err(error), _) => vec![error],
        (Ok(source), Some(block)) => errors_of_config(source.part(block.start, block.end), block.start),
        (Ok(_), None) => Vec::new(),
    }
}

/// All the errors of the module whose name stands at `name`, in a file of several.
pub fn trailing_module_errors(text: &str, name: Span) -> Vec<SyntaxError> {
    let header = blocks::headers(text, 0, "MODULE").find(|header| header.name == name.range());
    let errors = Source::new(text, name.file).ok().zip(header).and_then(|(source, header)| {
        let first = parse_module(source, header.start).err()?;
        Some(recover::module(source, &header, first).1)
    });
    errors.unwrap_or_default()
}

fn errors_of_config(source: Source, start: usize) -> Vec<SyntaxError> {
    match config_in(source) {
        Ok(_) => Vec::new(),
        Err(first) if first == too_deep(first.span) => vec![first],
        Err(first) => recover::config(source, start, first),
    }
}

fn config_in(source: Source) -> Result<Config, SyntaxError> {
    parse(source, Rule::config_file, |whole| config::build(source, whole))
}

/// Splits any fragment of TLA+ into tokens, skipping comments. A string keeps its quotes, and
/// minus is `-` whether unary or binary. Only an unclosed comment or string is an error.
pub fn tokens(text: &str, file: FileId) -> Result<Vec<Token>, SyntaxError> {
    let source = Source::new(text, file)?;
    parse(source, Rule::token_stream, |whole| {
        let tokens = whole.into_inner().map(|token| source.ident(&token));
        Ok(tokens.map(|Ident { text, span }| Token { text, span }).collect())
    })
}
