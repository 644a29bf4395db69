//! The reports of `tlcrs mutate`.

pub mod data;
pub mod text;
pub mod words;
