//! A model that is ready to be searched, and the questions that can be put to it afterwards.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_engine::{Behaviours, Counts, Inputs, Liveness, Position, Step, System, Worker as _};
use tlcrs_eval::{CacheFigures, Compiler, Context, Fault, Interpreter, Machine, Role, Store, Subject};
use tlcrs_ir::Traits;
use tlcrs_ir::scope::Piece;
use tlcrs_library::{HostExt, Notice, Printer, Settings};
use tlcrs_model::{Expr, Model, WarningKind};
use tlcrs_value::{Datum, Within};

use crate::compiled::Compiled;
use crate::split::check::Check;
use crate::step::ActionLabel;
use crate::watch::Watches;
use crate::worker::thread::Worker;

/// A state's variables, or the fields of its ALIAS, by name. An unassigned variable has no value.
pub type Variables = Vec<(String, Option<Datum>)>;

/// The transition system of a model, with all its code compiled.
pub struct Checker<'p> {
    pub(crate) compiled: Compiled<'p>,
}

impl<'p> Checker<'p> {
    /// Evaluates the constants, and takes the spec and the properties apart.
    pub fn new(model: &'p Model, settings: &Settings, store: &'p Store, print: Printer<'p>) -> Result<Self, Fault> {
        Compiled::new(&mut Compiler::new(&Context::new(model, settings, store, print)))
            .map(|compiled| Self { compiled })
    }

    /// What the run shares, for a [`Compiler`] of further formulas.
    pub fn context(&self) -> &Context<'p> {
        &self.compiled.context
    }

    /// Gives a watch to each worker that is made from now on. Only the first call counts.
    pub fn watch(&self, watches: Watches<'p>) {
        let _ = self.compiled.watches.set(watches);
    }

    /// What each cache has done, in the workers that have ended.
    pub fn cache_figures(&self) -> Vec<CacheFigures> {
        self.compiled.context.store.statistics.figures()
    }

    /// Evaluates each ASSUME, up to the first that is false.
    pub fn check_assumptions(&self) -> Result<(), Fault> {
        let mut compiler = Compiler::new(self.context());
        compiler.model.assumptions.iter().try_for_each(|expr| {
            let check = lone(&mut compiler, expr, Role::Assumption);
            compiler.interpreter.enter(|machine, _| check.require(machine))
        })?;
        self.context().run.inputs.begin_search();
        Ok(())
    }

    /// The value of a constant expression.
    pub fn evaluate(&self, expr: &'p Expr) -> Result<Datum, Fault> {
        let mut compiler = Compiler::new(self.context());
        let check = lone(&mut compiler, expr, Role::Setup);
        compiler.interpreter.enter(|machine, _| datum(machine, &check))
    }

    /// Whether the config names a behaviour. Without one there are only ASSUMEs to check.
    pub fn has_behaviour(&self) -> bool {
        self.compiled.program.init.is_some()
    }

    /// What is left of the properties once their safety conjuncts are taken out, if anything is.
    pub fn liveness(&self) -> Option<&Liveness> {
        self.compiled.program.liveness.as_ref().map(|labelling| &labelling.question)
    }

    /// The formula behind one of the properties of [`Checker::liveness`].
    pub fn liveness_subject(&self, index: usize) -> &Subject {
        &self.compiled.program.liveness.as_ref().expect("there is a liveness question").subjects[index]
    }

    /// The variables of a stored state.
    pub fn state(&self, stored: &[u64]) -> Variables {
        Interpreter::new(self.context()).enter(|machine, _| {
            let variables = self.context().run.model.variables.iter().zip(machine.decode(stored));
            variables.map(|(variable, value)| (variable.name.clone(), value.map(Datum::of))).collect()
        })
    }

    /// The action that makes a state's successor with this ordinal.
    pub fn action(&self, parent: &[u64], level: u32, ordinal: usize) -> Option<ActionLabel> {
        self.actions_from(parent, level, None, None).get(ordinal).map(|&(action, _)| self.label(action))
    }

    /// The action that makes each of a state's successors, in their order.
    pub fn successor_actions(&self, parent: &[u64], level: u32) -> Vec<ActionLabel> {
        self.actions_from(parent, level, None, None).into_iter().map(|(action, _)| self.label(action)).collect()
    }

    /// The same as indices among the [`disjuncts`](crate::disjuncts) of the next-state relation.
    pub fn successor_disjuncts(&self, parent: &[u64], level: u32) -> Vec<usize> {
        self.actions_from(parent, level, None, None).into_iter().map(|(action, _)| action).collect()
    }

    /// The action of a simulated step, unless its seed leads elsewhere this time.
    pub fn simulated_action(
        &self,
        [parent, child]: [&[u64]; 2],
        level: u32,
        seed: u64,
        ordinal: usize,
    ) -> Option<ActionLabel> {
        let (action, is_child) = *self.actions_from(parent, level, Some(seed), Some(child)).get(ordinal)?;
        is_child.then(|| self.label(action))
    }

    fn label(&self, action: usize) -> ActionLabel {
        self.compiled.program.actions[action].label.owned()
    }

    fn actions_from(&self, state: &[u64], level: u32, seed: Option<u64>, child: Option<&[u64]>) -> Vec<(usize, bool)> {
        let mut worker = self.worker();
        worker.set_replaying(true);
        worker.actions_from(state, &Position { level, ..Position::default() }, seed, child)
    }

    /// The ALIAS of a trace's state. Its primes see the state after, or in the last state that one.
    /// An alias that fails, or is no record, gives a notice and leaves the state as it is.
    pub fn alias(&self, trace: &[&[u64]], steps: &[Step], index: usize) -> Option<Variables> {
        let alias = self.compiled.program.alias.as_ref()?;
        let reads_trace = alias.root.expr().reads.traits.contains(Traits::HISTORY);
        let value = self.at_end_of(&trace[if reads_trace { 0 } else { index }..=index], |machine, _| {
            machine.scratch.position.level = index as u32 + 1;
            machine.scratch.in_trace = reads_trace;
            machine.scratch.action = reads_trace.then(|| self.action_before(trace, steps, index)).flatten();
            let next = machine.decode(trace.get(index + 1).unwrap_or(&trace[index]));
            machine.assign_rest(next);
            datum(machine, alias)
        });
        let problem = match value {
            Ok(record) => match record.fields() {
                Some(fields) => {
                    return Some(
                        fields.into_iter().map(|(name, value)| (name.to_owned(), Some(value.clone()))).collect(),
                    );
                }
                None => format!("Its value is {record}, which is not a record."),
            },
            Err(Fault::Error(error)) => error.message,
            Err(_) => return None,
        };
        let message = || format!("The ALIAS cannot be shown. {problem}");
        self.context().run.notify(WarningKind::BadAlias, alias.subject.span, message);
        None
    }

    /// The VIEW of a stored state, if the config has one.
    pub fn view(&self, stored: &[u64]) -> Option<Datum> {
        let view = self.compiled.program.view.as_ref()?;
        self.at_end_of(&[stored], |machine, _| datum(machine, view).ok())
    }

    /// Evaluates each POSTCONDITION, given the totals, the simulated behaviours and the
    /// counterexample, which may be empty.
    pub fn check_postconditions(
        &self,
        counts: &Counts,
        behaviours: &Behaviours,
        trace: &[&[u64]],
        steps: &[Step],
    ) -> Result<(), Fault> {
        let postconditions = &self.compiled.program.postconditions;
        let trace = if postconditions.is_empty() { &[] } else { trace };
        self.at_end_of(trace, |machine, _| {
            machine.scratch.counterexample =
                Some((1..trace.len()).map(|index| self.action_before(trace, steps, index)).collect());
            machine.scratch.position = position_after(counts, behaviours);
            postconditions.iter().try_for_each(|check| check.require(machine))
        })
    }

    /// The notices that have not been given yet.
    pub fn notices(&self) -> Vec<Notice> {
        self.context().run.take_notices()
    }

    /// The action that makes a trace's state from the one before it: the one that a simulation ran,
    /// or else the first that can.
    fn action_before(&self, trace: &[&[u64]], steps: &[Step], index: usize) -> Option<usize> {
        let (from, child) = (index.checked_sub(1)?, Some(trace[index]));
        let Step { seed, ordinal } = steps[from];
        let simulated =
            seed.and_then(|_| self.actions_from(trace[from], index as u32, seed, child).get(ordinal as usize).copied());
        let first =
            || self.actions_from(trace[from], index as u32, None, child).into_iter().find(|&(_, is_child)| is_child);
        simulated.filter(|&(_, is_child)| is_child).or_else(first).map(|(action, _)| action)
    }

    /// Runs `work` in the last of these states, if there is one, on a machine that knows them as its path.
    fn at_end_of<T>(&self, path: &[&[u64]], work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> T) -> T {
        Interpreter::new(self.context()).enter(|machine, within| {
            let mut state = machine.state();
            for stored in path {
                state = machine.decode(stored);
                if self.compiled.program.alias.is_some() || !self.compiled.program.postconditions.is_empty() {
                    let record = machine.in_state(state, HostExt::state_record);
                    machine.scratch.path.push(record);
                }
            }
            machine.in_state(state, |machine| work(machine, within))
        })
    }
}

impl<'p> System for Checker<'p> {
    type Fault = Fault;
    type Worker<'s>
        = Worker<'s, 'p>
    where
        Self: 's;

    fn worker(&self) -> Worker<'_, 'p> {
        Worker::new(&self.compiled)
    }

    fn observes_search(&self) -> bool {
        self.compiled.observes_search()
    }

    fn asks_to_stop(&self) -> bool {
        self.context().run.exit_requested.load(Relaxed)
    }

    fn is_violation(&self, fault: &Fault) -> bool {
        matches!(fault, Fault::Violation(_))
    }

    fn check_periodically(&self, counts: &Counts, behaviours: &Behaviours) -> Result<(), Fault> {
        let Some(check) = &self.compiled.program.periodic else { return Ok(()) };
        self.at_end_of(&[], |machine, _| {
            machine.scratch.position = position_after(counts, behaviours);
            check.require(machine)
        })
    }

    fn has_wide_fingerprints(&self) -> bool {
        self.context().run.settings.wide_fingerprints
    }

    fn inputs(&self) -> Option<&Inputs> {
        Some(&self.context().run.inputs)
    }

    fn memory(&self) -> usize {
        self.context().run.heap.bytes()
    }
}

/// Where a run stands, for a formula that is about no state.
fn position_after(counts: &Counts, behaviours: &Behaviours) -> Position {
    let behaviour = behaviours.count.checked_sub(1);
    Position { level: counts.depth, counts: *counts, behaviour, lengths: behaviours.lengths() }
}

fn lone<'p>(compiler: &mut Compiler<'p>, expr: &'p Expr, role: Role) -> Check<'p> {
    let root = compiler.assertion(&Piece::new(expr));
    Check { root, subject: Subject { role, name: None, listed_as: None, span: expr.span } }
}

fn datum<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, check: &Check<'p>) -> Result<Datum, Fault> {
    let value = machine.value_of(&check.root, &[]).and_then(|value| machine.printable(value));
    value.map(Datum::of).map_err(|fail| machine.fault(fail, &check.subject))
}
