//! A module's file: where its algorithm and its translation are, and whether they agree.

mod bullets;
mod compare;
mod document;
mod markers;
mod old_options;
mod prepare;
mod review;
mod variant;

pub use compare::Difference;
pub use document::{Checksums, Document};
pub use prepare::{Prepared, prepare};
pub use review::{Review, Status};
