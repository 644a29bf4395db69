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

#![forbid(unsafe_code)]

#[doc(inline)]
pub use tlcrs_check::behaviours::{Cover, Fit, Log, Misfit, Reading, Traces, Validated, traces, validate};
#[doc(inline)]
pub use tlcrs_check::{
    Action, Call, Counts, Cycle, Diagnostic, Failure, Limit, Location, Options, Outcome, Property, Simulation, Spec,
    State, Status, Trace, Value, Verdict, Violation, ViolationKind, check,
};
