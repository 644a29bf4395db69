//! Names, and the order in which a text has them.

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
