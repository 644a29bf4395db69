//! Internal to tlcrs: modules and a config, resolved into one model.
//!
//! [`Spec::load`] resolves each module once, in terms of its own constants and variables, and checks
//! its names, arities and levels. [`Spec::bind`] applies a config, and copies what is reached into
//! the flat tables of a [`Model`], once for each instance that changes it.
//!
//! Invariants of a model:
//! - Every call has as many arguments as its operator has parameters.
//! - Every local has one binder. Only a nested definition mentions a local that it does not bind,
//!   and it is used only inside the LET that lists it, or as its LAMBDA.
//! - Every string, model value and field name is in [`Model::names`].
//!
//! This crate evaluates nothing, and knows nothing of values or of the search.

#![forbid(unsafe_code)]

mod bind;
mod class_path;
mod diagnostic;
mod expr;
mod extras;
mod ids;
pub mod index;
mod instantiate;
mod java;
mod level_check;
mod levels;
mod library;
mod loader;
mod model;
mod order;
mod pluscal;
mod program;
mod published;
mod resolve;
mod source_map;
mod sources;
mod spec;
mod term;

pub use diagnostic::{Class, Diagnostic, Failure, did_you_mean};
pub use expr::*;
pub use extras::Extras;
pub use ids::{DefId, InstanceId, LocalId, MappedId, VarId};
pub use levels::Levels;
pub use model::*;
pub use source_map::{Location, SourceKind, SourceMap, SourceText};
pub use sources::Sources;
pub use spec::Spec;
pub use tlcrs_syntax::config::Config as ConfigFile;
pub use tlcrs_syntax::{FileId, Position, Span, WarningKind};

/// Runs one step of a recursion whose depth the input decides, on more stack if little is left.
fn deep<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
