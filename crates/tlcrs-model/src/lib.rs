//! Internal to tlcrs: modules and a config, resolved into one model.

mod expr;
mod model;

pub use expr::*;
pub use model::*;
pub use tlcrs_syntax::{FileId, Span};
