//! `--json`. Each document is a serde type, and its schema in `docs/schemas` is derived from that type,
//! with the doc comments as descriptions.
//!
//! Within a version, fields are only added. Stored reports must go on fitting the schema, so a new
//! field has to be optional there, as `skip_serializing_if` makes it.

mod batch;
mod check;
mod explanation;
mod location;
mod mutation;
mod profile;
mod test;
mod trace;
mod version;

pub use batch::{BatchReport, Results};
pub use check::CheckReport;
pub use mutation::{AutoResults, PairResults};
pub use test::TestResults;

/// A document as indented text, with a final line feed.
pub fn text(document: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(document).expect("every key is a string") + "\n"
}
