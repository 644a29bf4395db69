//! Self-contained pages. All markup goes through `maud`, which escapes the users' text, and a
//! page's script is fixed and reads only the document, so nothing of a spec's ever becomes code. A spec's
//! drawing is shown as an image, in which a browser runs and loads nothing.

mod check;
mod coverage;
mod failure;
mod graph;
mod graph_summary;
pub mod mutants;
mod page;
mod reasons;
mod size;
mod test;
mod trace;
mod witnesses;

pub use check::check;
pub use failure::failure;
pub use graph_summary::GraphSummary;
pub use test::test;
