//! Self-contained pages. All markup goes through `maud`, which escapes the users' text, and a
//! page's script is fixed and reads only the document, so nothing of a spec's ever becomes code.

mod check;
mod graph;
pub mod mutants;
pub mod page;
mod processes;
mod reasons;
mod survey;
mod trace;
mod values;

pub use check::check;
pub use survey::Survey;
