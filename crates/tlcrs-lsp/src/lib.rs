//! Internal to tlcrs: the language server for `.tla`, `.cfg` and `.mutation` files.
//!
//! ```text
//! buffers, files ─workspace→ Index ─names→ Names ─features→ answers
//!                                  └─diagnostics→ problems ←check─ a second process
//! ```
//!
//! Invariants:
//! - Inside the crate a place is a byte range of a text as it is written. Only `protocol` knows of
//!   URIs, lines and characters.
//! - This process evaluates nothing. A search, which may not end or fit in memory, runs in a process
//!   that can be killed.
//! - The only files that are written are copies of the built-in modules, for an editor to open.

#![forbid(unsafe_code)]

mod check;
mod diagnostics;
mod features;
mod layout;
mod models;
mod names;
mod place;
mod problem;
mod protocol;
mod server;
mod text;
mod tokens;
mod unassigned;
mod workspace;

pub use check::work;
pub use server::{Setup, serve};
