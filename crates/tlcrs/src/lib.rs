//! An explicit-state model checker for TLA+: sources and options in, an [`Outcome`] out.
//!
//! ```
//! use tlcrs::{Options, Spec, Verdict};
//!
//! let module = "
//! ---- MODULE Clock ----
//! EXTENDS Naturals
//! VARIABLE hour
//! Init == hour = 1
//! Next == hour' = (hour % 12) + 1
//! Morning == hour < 12
//! ====";
//! let spec = Spec::from_text("Clock", module).config_text("INIT Init NEXT Next INVARIANT Morning");
//!
//! let outcome = tlcrs::check(&spec, &Options::default());
//!
//! assert!(matches!(outcome.verdict, Verdict::Violated(_)));
//! assert_eq!(outcome.verdict.violated(), ["Morning"]);
//! assert_eq!(outcome.trace.unwrap().states.len(), 12);
//! ```
//!
//! A check prints nothing and shares nothing with another, so many can run in one process. Only
//! [`Verdict::Ok`] says that every state was searched and every property holds.

mod activity;
mod batch;
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod expectation;
mod explanation;
mod failure;
mod mutate;
mod options;
mod outcome;
mod reach;
mod run;
mod spec;
mod trace;

pub use diagnostic::{Call, Diagnostic, Location};
pub use failure::Failure;
pub use options::{Options, Simulation};
pub use outcome::{Counts, Limit, Outcome, Property, Status, Verdict, Violation, ViolationKind};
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
