//! Configs: what to check, and the values of the constants.

mod build;
mod tree;

pub(crate) use build::{build, extend};
pub use tree::*;

/// The words that open the sections of a config.
pub const KEYWORDS: [&str; 19] = [
    "ACTION_CONSTRAINT",
    "ACTION_CONSTRAINTS",
    "ALIAS",
    "CHECK_DEADLOCK",
    "CONSTANT",
    "CONSTANTS",
    "CONSTRAINT",
    "CONSTRAINTS",
    "INIT",
    "INVARIANT",
    "INVARIANTS",
    "NEXT",
    "POSTCONDITION",
    "POSTCONDITIONS",
    "PROPERTIES",
    "PROPERTY",
    "SPECIFICATION",
    "SYMMETRY",
    "VIEW",
];

/// The keyword that `word` may be a misspelling of.
///
/// After a list such as INVARIANTS, a misspelt keyword reads as one more name, and only the
/// module can tell that it is none.
pub fn keyword_resembling(word: &str) -> Option<&'static str> {
    let word = word.get(..word.len().min(40))?.to_ascii_uppercase();
    KEYWORDS
        .into_iter()
        .map(|keyword| (strsim::osa_distance(&word, keyword), keyword))
        .filter(|(distance, keyword)| *distance <= keyword.len() / 4)
        .min()
        .map(|(_, keyword)| keyword)
}
