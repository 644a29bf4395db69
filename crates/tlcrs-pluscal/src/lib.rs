//! Internal to tlcrs: the translation of PlusCal algorithms into TLA+.
//!
//! The translation is token for token that of `pcal.trans`, and has its layout and its checksums.
//! An algorithm passes through these modules, in this order:
//!
//! | Module | Its job |
//! |---|---|
//! | `parse` | text to the tree of `ast`; an expression stays a list of tokens with their columns |
//! | `macros` | replaces each call of a macro by its body |
//! | `labels` | applies the labelling rules |
//! | `names` | renames what clashes, and checks the targets of `call` and `goto` |
//! | `steps` | cuts the statements into atomic steps, in which control flow is assignment to `pc` |
//! | `emit` | writes the TLA+, its [`SourceMap`] and its [`Outline`] |
//!
//! [`Document`] finds the algorithm and its translation in a file, says whether they agree, and
//! writes the file's new text. [`prepare`] gives a checker the text to check.
//!
//! This crate reads no files, and knows nothing of models.

#![forbid(unsafe_code)]

mod ast;
mod calls;
mod checksum;
mod diagnostic;
mod emit;
mod expr;
mod file;
mod labels;
mod macros;
mod map;
mod names;
mod options;
mod outline;
mod parse;
mod steps;
mod translation;

pub use diagnostic::Diagnostic;
pub use file::{Checksums, Difference, Document, Prepared, Review, Status, prepare};
pub use map::SourceMap;
pub use options::{FairnessOption, Options};
pub use outline::{Fairness, Label, LabelFairness, Outline, Routine, RoutineKind, Statement, StatementKind, Variable};
pub use parse::{Node, NodeKind};
pub use translation::Translation;

/// How deep statements may nest. Each `elsif`, and each variable of a `with`, counts as a level.
pub const MAX_NESTING: usize = 500;

/// How many tokens and statements the calls of macros may expand to, in all.
pub const MAX_EXPANSION: usize = 2_000_000;
