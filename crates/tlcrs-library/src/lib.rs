//! The operators of the built-in modules that are written in Rust.
//! Internal to tlcrs; it makes no promise of stability.
//!
//! An operator is a [`Function`] in a table, in one of the files of `modules/`. It sees the interpreter
//! only as a [`Host`], so this crate also defines what the two share: a run, its settings and its errors.
#![forbid(unsafe_code)]

mod arithmetic;
mod failure;
mod helpers;
mod host;
mod host_ext;
mod modules;
mod native;
mod outline;
mod registry;
mod run;
mod scratch;
mod settings;
mod tlc_text;

pub use failure::{Call, ErrorKind, Fail, Failure, Res, near_field, shown};
pub use host::{Argument, Fold, Host, Items};
pub use host_ext::HostExt;
pub use modules::trace_stream::{TRACE_COMMENT, trace_file};
pub use modules::value_stream::deserialize;
pub use native::Function;
pub use outline::{Outline, Part};
pub use registry::{environment_natives, find, implementation, traits_given};
pub use run::{Locked, Notice, Printer, Run, Shared};
pub use scratch::Scratch;
pub use settings::{FileGuard, Settings};
pub use tlc_text::TlcText;
pub use tlcrs_engine::Turn;
