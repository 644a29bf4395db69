//! Tells the published texts of the library's modules from a user's own, by digests.
//!
//! A digest is the 128-bit XXH3, in hexadecimal, of a text's tokens in their canonical spellings,
//! each followed by a line feed. So comments, layout and Unicode operators do not count, and neither
//! does the word `LOCAL`. Each line of `published.txt` has a module, a name and digests:
//! - For an operator, those of its definition in every published version, from its name on. The list
//!   covers the operators that can stay native in a user's copy, and all that they call.
//! - For the name `(file)`, that of the whole file of the version that the built-in module follows.

use crate::FileId;

const DIGESTS: &str = include_str!("published.txt");

/// The tokens that a digest covers. A text that cannot be split has none.
pub(crate) fn tokens(text: &str) -> Vec<String> {
    let tokens = tlcrs_syntax::tokens(text, FileId(0)).unwrap_or_default();
    tokens.into_iter().map(|token| token.text).filter(|token| token != "LOCAL").collect()
}

pub(crate) fn digest(tokens: &[String]) -> String {
    let lines: String = tokens.iter().flat_map(|token| [token, "\n"]).collect();
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(lines.as_bytes()))
}

/// Whether `text` is the definition of `name` in some published version of the module.
pub(crate) fn is_definition(module: &str, name: &str, text: &str) -> bool {
    let start = format!("{module} {name} ");
    let digests = DIGESTS.lines().find_map(|line| line.strip_prefix(&start));
    digests.is_some_and(|digests| digests.contains(&digest(&tokens(text))))
}

/// Whether `text` is the version of the module that the built-in one follows.
pub(crate) fn is_current_module(module: &str, text: &str) -> bool {
    is_definition(module, "(file)", text)
}
