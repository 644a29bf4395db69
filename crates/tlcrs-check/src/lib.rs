//! Sources and options in, an [`Outcome`] out. Nothing here prints, or knows of a command line.
//!
//! The crate `tlcrs` re-exports the stable API. The public modules, and the members that are hidden
//! from the documentation, are for the other crates of tlcrs and may change in any release.

#![forbid(unsafe_code)]

pub mod activity;
pub mod batch;
pub mod behaviours;
mod counts;
pub mod coverage;
mod diagnostic;
pub mod expectation;
pub mod explanation;
pub mod failure;
mod location;
pub mod mutate;
mod options;
pub mod outcome;
pub mod pluscal;
mod reach;
pub mod run;
pub mod size;
mod spec;
pub mod trace;
pub mod warnings;
pub mod witness;

pub use counts::Counts;
pub use diagnostic::{Call, Diagnostic};
#[doc(hidden)]
pub use diagnostic::{Edit, QuickFix};
pub use failure::Failure;
pub use location::Location;
pub use options::{Options, Simulation};
pub use outcome::{Limit, Outcome, Property, Status, Verdict, Violation, ViolationKind};
pub use spec::Spec;
pub use tlcrs_value::Datum as Value;
pub use trace::{Action, Cycle, State, Trace};

use std::sync::Mutex;

/// Checks a spec against its config. Whatever is wrong with either is part of the outcome.
pub fn check(spec: &Spec, options: &Options) -> Outcome {
    run::on_large_stack(|| {
        let model = match run::load(spec) {
            Ok(model) => model,
            Err(failure) => return Outcome::failed(failure),
        };
        let printed = Mutex::new(Vec::new());
        let keep = |line: &str| run::lock(&printed).push(line.to_owned());
        let mut hooks = run::Hooks::silent();
        hooks.print = &keep;
        let mut outcome = run::check(&model, options, &Default::default(), hooks);
        outcome.printed = std::mem::take(&mut run::lock(&printed));
        outcome
    })
}
