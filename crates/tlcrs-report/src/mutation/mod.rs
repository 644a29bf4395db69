//! The results of `tlcrs mutate`, as text and as JUnit cases.

pub mod annotations;
pub mod auto;
pub mod pairs;
pub(crate) mod witness;
pub(crate) mod words;
