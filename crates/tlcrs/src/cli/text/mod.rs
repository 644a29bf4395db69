//! What a run says on stdout, in TLC's words, since scripts and editors read them.

pub mod activity;
mod figures;
mod findings;
mod report;
mod states;
mod storage;
mod values;

pub use figures::plural;
pub use findings::{Form, failure, parser_errors, warning};
pub use report::{Contents, Phase, Report};
pub use states::{action_name, changes, variables};
pub use values::wrapped;

use tlcrs_model::SourceMap;

use super::console::Console;

/// Lists the modules that were read.
pub fn modules(console: &Console, sources: &SourceMap) {
    for text in sources.parsed() {
        console.line(&format!("Parsing file {}", text.path.display()));
    }
    for name in &sources.processed {
        console.line(&format!("Semantic processing of module {name}"));
    }
}
