//! Single behaviours: a log or a saved trace that is held to a spec, tests that are made from one, and
//! a walk through one. All take their steps with the system's `Stepper`.
//!
//! ```text
//! log, saved ─→ Entry ─follow→ the states that explain it so far ─validate, replay→ Fit
//! ```
//!
//! A CONSTRAINT, a VIEW and a SYMMETRY limit a search and not the spec, so they never reject a step here.

mod binary;
mod cover;
mod entry;
mod explore;
mod fit;
mod follow;
mod generate;
mod log;
mod mapping;
mod misfit;
mod pattern;
mod replay;
mod saved;
mod session;
mod validate;

pub use explore::{Explorer, Offer};
pub use fit::{Fit, Misfit};
pub use generate::{Cover, Generated, Traces, generate, traces};
pub use log::{LOG_FORMAT, Log};
pub use replay::{Replayed, replay};
pub use saved::Saved;
pub use session::load;
pub use validate::{Reading, Validated, Validation, validate};
