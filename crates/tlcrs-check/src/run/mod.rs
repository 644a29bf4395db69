//! The pipeline of one check, in steps that can be called apart:
//!
//! ```text
//! Spec ─parse→ modules ─configure→ Model ─check→ Outcome
//! ```
//!
//! To check a variant, overlay a module's text on the `Spec` before [`parse`], or edit
//! `Model::config` before [`check`]. Every step needs [a large stack](on_large_stack).

pub mod address_space;
mod cluster;
pub(crate) mod departure;
pub(crate) mod findings;
mod hooks;
mod load;
mod search;
pub(crate) mod states;
mod storage;
mod vacuity;
mod watchdog;
mod witnesses;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tlcrs_eval::Store;
use tlcrs_explain::Question;
use tlcrs_ir::Optimisations;
use tlcrs_library::Settings;
use tlcrs_model::Model;
use tlcrs_system::Checker;

use crate::failure::Stage;
use crate::{Limit, Options, Outcome, Verdict};
use findings::Findings;
pub use hooks::{Detail, Event, Finding, Graph, Hooks, Inspection};
pub use load::{configure, evaluate, load, parse};
pub use storage::{Budget, FIRST_CACHED_CHECKPOINT, machine_memory};
pub use watchdog::within;

/// Runs `work` on a thread whose stack has room for deep recursion.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(address_space::main_stack());
        let running = thread.spawn_scoped(scope, work).expect("a thread can be started");
        running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Locks data that stays sound when a holder panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Checks a model: constants, assumptions, the search and postconditions. `store` owns the run's
/// memory, so a caller that is about to exit need not free it.
pub fn check(model: &Model, options: &Options, store: &Store, hooks: Hooks<'_>) -> Outcome {
    witnesses::with_witnesses(check_config, model, options, store, hooks)
}

fn check_config(model: &Model, options: &Options, store: &Store, hooks: Hooks<'_>) -> Outcome {
    let started = Instant::now();
    let settings = Settings { profile: hooks.profile, ..settings(model, options) };
    let mut findings = Findings::new(model, hooks.event, hooks.explain);
    let [mistakes, unchecked] = if options.vacuity { crate::warnings::in_text(model) } else { Default::default() };
    findings.vacuous(mistakes);
    (hooks.event)(Event::Starting);
    if let Err(failure) = storage::check_metadir(options) {
        findings.add(Verdict::Error(failure), Stage::Outside, None);
        return findings.into_outcome();
    }
    match Checker::new(model, &settings, store, hooks.print) {
        Ok(checker) => {
            let assumed = checker.check_assumptions();
            findings.warn(checker.notices());
            match assumed {
                Ok(()) => {
                    let engine = search::engine_options(model, options, &settings, started, &hooks);
                    search::run(&checker, options, &engine, hooks, &mut findings);
                    findings.warn(checker.notices());
                }
                Err(fault) => {
                    findings.explain(&checker, Question::Fault(&fault), &[]);
                    findings.fault(fault, Stage::Outside, None);
                }
            }
        }
        Err(fault) => findings.fault(fault, Stage::Outside, None),
    }
    if !findings.has_any() {
        findings.vacuous(unchecked);
    }
    if options.warnings_are_errors {
        findings.fail_on_warning();
    }
    let mut outcome = findings.into_outcome();
    if options.time_box && matches!(outcome.verdict, Verdict::Incomplete(Limit::Time)) {
        outcome.exit_code_override = Some(0);
    }
    outcome
}

/// All that must be the same on every host of a cluster, as names and digests.
pub fn cluster_identity(model: &Model, options: &Options) -> Vec<(String, u64)> {
    storage::cluster_identity(model, options, &settings(model, options))
}

pub(crate) fn settings(model: &Model, options: &Options) -> Settings {
    Settings {
        optimisations: if options.optimise { !options.without } else { Optimisations::empty() },
        audit: options.audit,
        emit_ir: options.emit_ir,
        max_set_size: options.max_set_size,
        seed: options.seed,
        simulation: options.simulation.is_some(),
        generate: options.simulation.is_some_and(|simulation| simulation.generate),
        ignore_symmetry: options.ignore_symmetry,
        properties: options.properties.clone(),
        depth: options.simulation.as_ref().map_or(0, |simulation| simulation.depth),
        behaviours: options.simulation.as_ref().and_then(|simulation| simulation.behaviours),
        check_deadlock: options.check_deadlock && model.config.check_deadlock != Some(false),
        allow_exec: options.allow_exec,
        allow_write: options.allow_write,
        file_guard: options.file_guard.clone(),
        vacuity: options.vacuity && options.simulation.is_none(),
        heap_budget: Budget::of(options).values,
        fingerprint_function: options.fingerprint_function,
        wide_fingerprints: options.wide_fingerprints,
        ..Settings::default()
    }
}
