//! Takes a spec and its properties apart into Init, actions, fairness and the formulas to check.
//!
//! This needs the values of constants, to expand quantifiers, and so it is not the model's job.

pub(crate) mod actions;
pub(crate) mod check;
pub(crate) mod conjuncts;
pub(crate) mod constants;
mod goal;
pub(crate) mod liveness;
pub(crate) mod premises;
pub(crate) mod program;
mod view;
