//! Finds all the errors of a text that has one.
//!
//! The grammars read on after a fault, but what they make of the rest is worth nothing. So the text is
//! cut where its layout shows that a unit starts, and each part is parsed by itself.

mod config;
mod habits;
mod module;
mod token;

pub(crate) use config::config;
pub use habits::operator_hint;
pub use module::SkippedUnit;
pub(crate) use module::module;

use std::ops::Range;

use crate::grammar::{Result, Source, too_deep, with_stack};
use crate::{MAX_SYNTAX_ERRORS, SyntaxError};

/// The error of a lone expression that begins at `start`, in terms of its cause.
pub(crate) fn expression(source: Source, start: usize, error: SyntaxError) -> SyntaxError {
    if error == too_deep(error.span) {
        return error;
    }
    with_stack(source, || habits::in_module(source, &token::tokens(source, start), start..source.text.len(), error))
}

/// Gives `parse` each part of a text, and returns those that it refuses. `cuts` has the offset at which
/// each starts, and then the end of the last.
fn refused_parts(
    cuts: &[usize],
    mut parse: impl FnMut(Range<usize>) -> Result<()>,
) -> Vec<(Range<usize>, SyntaxError)> {
    let mut refused = Vec::new();
    let mut rest = cuts;
    while let [start, end, ref later @ ..] = *rest
        && refused.len() < MAX_SYNTAX_ERRORS
    {
        rest = &rest[1..];
        let Err(error) = parse(start..end) else { continue };
        // The cut may be wrong, as before the ASSUME of a theorem.
        if later.first().is_some_and(|&next_end| parse(start..next_end).is_ok()) {
            rest = &rest[1..];
        } else {
            refused.push((start..end, error));
        }
    }
    refused
}
