//! What a run says on stdout, in TLC's words, since scripts and editors read them.

pub mod activity;
pub mod figures;
pub mod findings;
pub mod gaps;
mod output;
pub mod sany;
pub mod size;
mod states;
mod table;
mod values;
pub mod witnesses;

pub use figures::plural;
pub use findings::{Form, failure, modules, parser_errors, side_warning, warning};
pub use output::{Code, Output};
pub use states::{action_name, call, changes, states, variables};
pub use table::{indented, table};
pub use values::wrapped;
