//! Internal to tlcrs: the formatter of TLA+ modules.
//!
//! [`format`] changes white space and the length of `----` and `====` lines, and nothing else. A
//! text passes through these modules, in this order:
//!
//! | Module | Its job |
//! |---|---|
//! | `kept` | finds what must stay as it is: PlusCal, its translation, `fmt: off` |
//! | `cursor` | reads the tokens as they are spelt, and the comments between them |
//! | `write` | walks the tree beside the cursor, and builds a `doc`: text, and where it may break |
//! | `layout` | chooses the breaks |
//! | `lines` | aligns the comments at the ends of lines, and joins the lines |
//! | `verify` | compares the tree, the tokens and the comments of the result with the original's |
//!
//! This crate reads no files, and knows nothing of what names mean.

#![forbid(unsafe_code)]

mod cursor;
mod doc;
mod kept;
mod layout;
mod lines;
mod verify;
mod write;

use tlcrs_syntax::ast::{Module, SourceFile};
use tlcrs_syntax::{FileId, Span, SyntaxError, parse_file};

use kept::{Kept, pinned_algorithm};
pub use layout::WIDTH;

/// Room for a tree of [`tlcrs_syntax::MAX_NESTING`] levels.
const STACK_BYTES: usize = 64 << 20;

/// A comment's place depends on its column, so one that has moved may move once more.
const MAX_PASSES: usize = 4;

/// Why a text was not formatted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text does not parse.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The new layout would not mean what the text does. This is a fault in the formatter.
    #[error("formatting would change the meaning of this, so nothing is changed")]
    Unfaithful(Span),
}

impl Error {
    /// The error as a located message with a hint.
    pub fn located(self) -> SyntaxError {
        match self {
            Self::Syntax(error) => error,
            Self::Unfaithful(span) => SyntaxError::new(span, self.to_string())
                .with_hint("this is a fault in tlcrs; put it between the lines `\\* fmt: off` and `\\* fmt: on`"),
        }
    }
}

/// The text of a .tla file in the standard layout. It has the same tree, tokens and comments, and
/// the same kind of line ends.
pub fn format(text: &str) -> Result<String, Error> {
    stacker::grow(STACK_BYTES, || {
        let original = parse_file(text, FileId::default())?;
        let mut formatted = pass(text, &original)?;
        if formatted == text {
            return Ok(formatted);
        }
        for _ in 1..MAX_PASSES {
            let tree = verify::reparse(text, &original, &formatted).map_err(Error::Unfaithful)?;
            let again = pass(&formatted, &tree)?;
            if again == formatted {
                return Ok(formatted);
            }
            formatted = again;
        }
        verify::reparse(text, &original, &formatted).map_err(Error::Unfaithful)?;
        Ok(formatted)
    })
}

/// If the new layout would move an algorithm that must not move, all above that stays too.
fn pass(text: &str, file: &SourceFile) -> Result<String, SyntaxError> {
    let formatted = lay_out(text, file, &Kept::find(text, 0))?;
    match (pinned_algorithm(text), pinned_algorithm(&formatted)) {
        (Some((offset, old)), Some((_, new))) if old != new => lay_out(text, file, &Kept::find(text, offset + 1)),
        _ => Ok(formatted),
    }
}

/// Lays out each module that parses, and copies the text around them.
fn lay_out(text: &str, file: &SourceFile, kept: &Kept) -> Result<String, SyntaxError> {
    let newline = lines::line_end(text);
    let others = file.others.iter().filter_map(|other| other.module.as_ref().ok());
    let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
    for module in std::iter::once(&file.main).chain(others) {
        let Module { span, .. } = module;
        output += text[copied..span.range().start].trim_end_matches([' ', '\t']);
        let doc = write::module(text, module, kept)?;
        output += &lines::join(&layout::lay_out(&doc), newline);
        copied = span.range().end;
    }
    output += if text[copied..].trim_ascii().is_empty() { newline } else { &text[copied..] };
    Ok(output)
}
