//! The tree of a TLA+ module. It keeps what was written (parentheses, bullets, `@`), apart from
//! comments and proofs.

mod expr;
mod module;

pub use expr::*;
pub use module::*;

use crate::Span;

/// An identifier, or the canonical name of an operator.
///
/// Operators with several spellings are named `/\`, `\/`, `~`, `=>`, `<=>`, `/=` (for `#`), `<=`,
/// `>=`, `\cup`, `\cap`, `\o`, `\X`, `\oplus`, `\ominus`, `\odot`, `\oslash` and `\otimes`. Unary
/// minus is `-.`. A Unicode symbol has the name of its ASCII form, and `ℕ`, `ℤ` and `ℝ` are `Nat`,
/// `Int` and `Real`. Every other operator is named as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ident {
    /// The name.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// The words of a text in order of first appearance, which decides how TLC orders strings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// The distinct identifier tokens, those in proofs included.
    pub identifiers: Vec<String>,
    /// The distinct string literals, with escapes decoded.
    pub strings: Vec<String>,
}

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
