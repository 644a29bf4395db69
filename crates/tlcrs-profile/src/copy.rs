//! The instrumented copy of a spec: how it is compiled, and how it runs without leaving a mark on the run.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tlcrs_eval::{Compiler, Context, Interpreter, Machine, Sites};
use tlcrs_ir::Optimisations;
use tlcrs_value::Within;

/// The optimisations that leave every expression of the text in place, and evaluate it whenever TLC would.
const FAITHFUL: Optimisations =
    Optimisations::PRIMES.union(Optimisations::SPECIALISE).union(Optimisations::EDITS).union(Optimisations::INTERN);

/// A compiler whose constants print nothing a second time.
pub(crate) fn quiet_compiler<'p>(context: &Context<'p>) -> Compiler<'p> {
    let mut compiler = Compiler::new(context);
    compiler.interpreter.scratch().quiet = true;
    compiler
}

/// A compiler that instruments these sites.
pub(crate) fn instrumenting<'p>(context: &Context<'p>, sites: Sites) -> Compiler<'p> {
    let mut context = context.clone();
    context.optimisations &= FAITHFUL;
    context.sites = Some(Arc::new(sites));
    quiet_compiler(&context)
}

/// Whether a spec may be evaluated once more. The programs that it runs must not run again.
pub(crate) fn is_repeatable(context: &Context<'_>) -> bool {
    !context.run.settings.allow_exec
}

/// Runs `work` in a stored state at a level, or else before the initial states.
pub(crate) fn in_state<'p, T>(
    interpreter: &mut Interpreter<'p>,
    state: Option<(&[u64], u32)>,
    work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> T,
) -> T {
    interpreter.reset();
    interpreter.scratch().quiet = true;
    interpreter.scratch().position.level = state.map_or(0, |(_, level)| level);
    interpreter.enter(|machine, within| {
        let state = state.map_or(machine.state(), |(stored, _)| machine.decode(stored));
        machine.in_state(state, |machine| work(machine, within))
    })
}

/// Runs `work`, and takes back what the spec does in it with TLCSet. No worker may run meanwhile.
pub(crate) fn without_effects<T>(context: &Context<'_>, work: impl FnOnce() -> T) -> T {
    let (registers, exits) = (context.run.registers.lock().clone(), context.run.exit_requested.load(Relaxed));
    let result = work();
    *context.run.registers.lock() = registers;
    context.run.exit_requested.store(exits, Relaxed);
    result
}
