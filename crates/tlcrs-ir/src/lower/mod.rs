//! Lowers the model's expressions to the IR, one node for each construct. It optimises nothing.

mod calls;
mod captures;
mod exprs;
mod functions;
mod summaries;

pub use captures::reaches;
pub use exprs::Lowering;
pub use functions::{Library, Source};
pub use summaries::for_each_callee;
