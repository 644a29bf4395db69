//! Internal to tlcrs: modules and a config, resolved into one model.

mod diagnostic;
mod expr;
mod levels;
mod model;
mod source_map;
mod sources;
mod spec;

pub use diagnostic::{Class, Diagnostic, Failure};
pub use expr::*;
pub use levels::Levels;
pub use model::*;
pub use source_map::{Location, SourceKind, SourceMap, SourceText};
pub use sources::Sources;
pub use spec::{Extras, Spec};
pub use tlcrs_syntax::config::Config as ConfigFile;
pub use tlcrs_syntax::{FileId, Position, Span};

/// Runs one step of a recursion whose depth the input decides.
fn deep<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
