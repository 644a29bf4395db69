//! Self-contained pages. All markup goes through `maud`, which escapes the users' text, and a
//! page's script is fixed and reads only the document, so nothing of a spec's ever becomes code.

mod check;
mod graph;
mod graph_summary;
pub mod mutants;
mod page;
mod processes;
mod reasons;
mod trace;
mod values;

pub use check::check;
pub use graph_summary::GraphSummary;
