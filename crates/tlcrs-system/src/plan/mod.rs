//! Decides before the search what each cache's keys are made of, going by what each formula reads.
//!
//! - The guards that open the actions are grouped by what they read, and decided a group at a time.
//! - The rest of an action has a key, under which its successors are cached.
//! - So have the formulas about steps, under which it is cached what they said of such a successor.
//! - A conjunct of an invariant is checked only after a step that changes what it reads.
//!
//! Every key is made from a [`ReadSet`](tlcrs_ir::ReadSet), in `layout.rs`.

pub(crate) mod conjuncts;
pub(crate) mod groups;
pub(crate) mod guards;
pub(crate) mod invariants;
pub(crate) mod layout;
pub(crate) mod search;
mod separable;
pub(crate) mod stages;
pub(crate) mod transitions;
