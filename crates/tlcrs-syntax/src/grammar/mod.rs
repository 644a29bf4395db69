//! Runs the grammars on a text.

mod diagnose;
mod source;

use pest::Parser;
use pest::error::InputLocation;

use crate::{MAX_NESTING, Span};
use source::Grammar;
pub(crate) use source::{Pair, Pairs, Result, Rule, Source, next, next_if, too_deep};

/// Room for [`MAX_NESTING`] levels. Deeper text is refused once it has filled this.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 128 } else { 32 } << 20;

/// Runs `work`, which parses `source`, on a stack with room for the deepest text allowed.
pub(crate) fn with_stack<T>(source: Source, work: impl FnOnce() -> T) -> T {
    // A text too short to nest too deeply needs no new stack, which is slow to allocate.
    let stack_needed = if source.text.len() < MAX_NESTING { STACK_BYTES } else { usize::MAX };
    stacker::maybe_grow(stack_needed, STACK_BYTES, work)
}

/// Matches the entry rule, and gives `build` its pairs if the text has no fault.
pub(crate) fn parse<'t, T>(source: Source<'t>, rule: Rule, build: impl FnOnce(Pair<'t>) -> Result<T>) -> Result<T> {
    with_stack(source, || parse_in_place(source, rule, build))
}

/// [`parse`], for a caller that is inside [`with_stack`].
pub(crate) fn parse_in_place<'t, T>(
    source: Source<'t>,
    rule: Rule,
    build: impl FnOnce(Pair<'t>) -> Result<T>,
) -> Result<T> {
    // The entry rules match any text, so pest fails only when it runs out of stack.
    let mut pairs = Grammar::parse(rule, &source.text[source.start..source.end]).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        too_deep(Span::new(source.file, source.start + at, source.start + at))
    })?;
    diagnose::first_fault(source, pairs.clone())?;
    build(next(&mut pairs))
}
