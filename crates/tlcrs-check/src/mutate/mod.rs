//! Shows that properties can fail, by checking deliberately broken copies of a spec.
//!
//! ```text
//! .mutation ─format→ Mutation ─locate→ pieces ─splice→ Mutant ─goals→ a result for each goal
//! ```
//!
//! `pairs` runs the mutations that people wrote, and `auto` makes its own. A mutant is text in
//! memory, so no file of the user's is ever written. Nothing here prints.

pub mod auto;
mod export;
mod format;
mod goals;
mod locate;
mod original;
pub mod pairs;
mod passage;
mod side;
mod splice;
mod stale;
mod tree;

pub use format::{Edit, Mutation};
pub use original::{Goal, Mutant, Original};

#[cfg(test)]
mod tests;
