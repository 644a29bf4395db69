//! The results of `tlcrs mutate`, as text and as JUnit cases.

pub mod auto;
pub mod pairs;
pub(crate) mod words;
