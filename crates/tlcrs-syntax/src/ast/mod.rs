//! The tree of a TLA+ module. It keeps what was written (parentheses, bullets, `@`), apart from
//! comments and proofs.

mod names;
mod tree;

pub use names::{Ident, Vocabulary};
pub use tree::*;

/// A .tla file.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// The file's first module.
    pub main: Module,
    /// The modules after it. Text after the first module may be anything, so a fault in one of
    /// these matters only once that module is needed.
    pub others: Vec<TrailingModule>,
}

/// A module that follows the first one in its file.
#[derive(Clone, Debug, PartialEq)]
pub struct TrailingModule {
    /// The name in its header.
    pub name: Ident,
    /// The module, or why it does not parse.
    pub module: Result<Module, crate::SyntaxError>,
}

/// An expression that stands alone.
#[derive(Clone, Debug, PartialEq)]
pub struct ParsedExpr {
    /// The expression.
    pub expr: Expr,
    /// Its identifiers and strings.
    pub vocabulary: Vocabulary,
}
