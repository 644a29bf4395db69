//! Internal to tlcrs: the grammars of TLA+ modules and configs, and the trees that they give.
//!
//! Invariants:
//! - Every span is a byte range of the text exactly as it was passed in (BOM and CRs included).
//! - An operator has one name whatever its spelling: see [`ast::Ident`].
//! - No tree is deeper than [`MAX_NESTING`]: chains of one operator are flat.
//!
//! This crate knows nothing of files, of what names mean, or of values.

pub mod ast;
pub mod config;
mod error;
mod lines;
mod span;

pub use error::SyntaxError;
pub use lines::{LineIndex, Position};
pub use span::{FileId, Span};

/// The longest text that is parsed, in bytes.
pub const MAX_SOURCE_BYTES: usize = 64 << 20;

/// How deep brackets, expressions, modules and proofs may nest.
pub const MAX_NESTING: usize = 2000;

/// One token of TLA+.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// Its canonical spelling: `/\` for `\land` and `∧`.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

fn unbuilt<T>(_text: &str, file: FileId) -> Result<T, SyntaxError> {
    Err(SyntaxError::new(
        Span::new(file, 0, 0),
        "the parser is not built yet",
    ))
}

/// Parses a .tla file. Text before, between and after its modules is ignored.
pub fn parse_file(text: &str, file: FileId) -> Result<ast::SourceFile, SyntaxError> {
    unbuilt(text, file)
}

/// Parses a text that is one expression.
pub fn parse_expression(text: &str, file: FileId) -> Result<ast::ParsedExpr, SyntaxError> {
    unbuilt(text, file)
}

/// Parses a .cfg file.
pub fn parse_config(text: &str, file: FileId) -> Result<config::Config, SyntaxError> {
    unbuilt(text, file)
}

/// Parses the block `---- CONFIG name ----` of a .tla file, if it has one.
pub fn parse_embedded_config(
    text: &str,
    file: FileId,
    _name: &str,
) -> Result<Option<config::Config>, SyntaxError> {
    unbuilt(text, file)
}

/// Splits any fragment of TLA+ into tokens, skipping comments.
pub fn tokens(text: &str, file: FileId) -> Result<Vec<Token>, SyntaxError> {
    unbuilt(text, file)
}
