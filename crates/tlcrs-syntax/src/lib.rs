//! Internal to tlcrs: the grammars of TLA+ modules and configs.

mod span;

pub use span::{FileId, Span};
