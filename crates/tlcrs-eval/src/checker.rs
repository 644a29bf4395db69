//! A model that is ready to be searched, and the questions that can be put to it afterwards.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tlcrs_engine::{Behaviours, Counts, Inputs, Liveness, Position, Step, System, Worker as _};
use tlcrs_model::{Expr, Model};
use tlcrs_value::{Cell, Datum};

use crate::context::{Context, Printer, Store};
use crate::facts::Traits;
use crate::library::Outline;
use crate::lower::Compiler;
use crate::lower::scope::Piece;
use crate::machine::Machine;
use crate::plan::Plan;
use crate::split::{Check, Premise, Program};
use crate::worker::{Totals, Worker, require};
use crate::{ActionLabel, Fault, Notice, Role, Settings, Subject};

/// A state's variables, or the fields of its ALIAS, by name. An unassigned variable has no value.
pub type Variables = Vec<(String, Option<Datum>)>;

/// The transition system of a model, with all its code lowered.
pub struct Checker<'p> {
    pub(crate) context: Arc<Context<'p>>,
    pub(crate) program: Program<'p>,
    pub(crate) plan: Plan<'p>,
    pub(crate) premises: Vec<Premise<'p>>,
    pub(crate) traits: Traits,
    /// Whether some state has been found to violate an invariant.
    pub(crate) violated: AtomicBool,
    pub(crate) usage: Totals,
}

impl<'p> Checker<'p> {
    /// Evaluates the constants, and takes the spec and the properties apart.
    pub fn new(model: &'p Model, settings: &Settings, store: &'p Store, print: Printer<'p>) -> Result<Self, Fault> {
        let context = Arc::new(Context::new(model, settings, store, print));
        let mut compiler = Compiler::new(&context);
        compiler.run_constant_effects();
        let program = Program::new(&mut compiler)?;
        context.outline.get_or_init(|| Outline::of(&program));
        let plan = Plan::new(&mut compiler, &program);
        let premises = if settings.vacuity { compiler.premises() } else { Vec::new() };
        Ok(Self {
            premises,
            context,
            plan,
            traits: program.traits(),
            program,
            violated: AtomicBool::new(false),
            usage: Totals::default(),
        })
    }

    /// Evaluates each ASSUME, up to the first that is false.
    pub fn check_assumptions(&self) -> Result<(), Fault> {
        let mut compiler = Compiler::new(&self.context);
        self.context.model.assumptions.iter().try_for_each(|expr| {
            let check = lone(&mut compiler, expr, Role::Assumption);
            require(&mut compiler.machine, &check)
        })?;
        self.context.inputs.begin_search();
        Ok(())
    }

    /// The value of a constant expression.
    pub fn evaluate(&self, expr: &'p Expr) -> Result<Datum, Fault> {
        let mut compiler = Compiler::new(&self.context);
        let check = lone(&mut compiler, expr, Role::Setup);
        datum(&mut compiler.machine, &check)
    }

    /// Whether the config names a behaviour. Without one there are only ASSUMEs to check.
    pub fn has_behaviour(&self) -> bool {
        self.program.init.is_some()
    }

    /// What is left of the properties once their safety conjuncts are taken out, if anything is.
    pub fn liveness(&self) -> Option<&Liveness> {
        self.program.liveness.as_ref().map(|labelling| &labelling.question)
    }

    /// The formula behind one of the properties of [`Checker::liveness`].
    pub fn liveness_subject(&self, index: usize) -> &Subject {
        &self.program.liveness.as_ref().expect("there is a liveness question").subjects[index]
    }

    /// The variables of a stored state.
    pub fn state(&self, stored: &[u64]) -> Variables {
        let machine = self.machine_at(&[stored]);
        let variables = self.context.model.variables.iter().zip(machine.state());
        variables.map(|(variable, cell)| (variable.name.clone(), cell.value().map(Datum::of))).collect()
    }

    /// The action that makes a state's successor with this ordinal.
    pub fn action(&self, parent: &[u64], level: u32, ordinal: usize) -> Option<ActionLabel> {
        let mut worker = self.worker();
        worker.set_replaying(true);
        let action = worker.action_of(parent, &Position { level, ..Position::default() }, ordinal)?;
        Some(self.program.actions[action].label.owned())
    }

    /// The action that makes each of a state's successors, in their order.
    pub fn successor_actions(&self, parent: &[u64], level: u32) -> Vec<ActionLabel> {
        let mut worker = self.worker();
        worker.set_replaying(true);
        let actions = worker.actions_of(parent, &Position { level, ..Position::default() });
        actions.into_iter().map(|action| self.program.actions[action].label.owned()).collect()
    }

    /// The action of a simulated step, unless its seed leads elsewhere this time.
    pub fn simulated_action(
        &self,
        [parent, child]: [&[u64]; 2],
        level: u32,
        seed: u64,
        ordinal: usize,
    ) -> Option<ActionLabel> {
        let mut worker = self.worker();
        worker.set_replaying(true);
        let action =
            worker.simulated_action(parent, &Position { level, ..Position::default() }, seed, ordinal, child)?;
        Some(self.program.actions[action].label.owned())
    }

    /// The ALIAS of a trace's state. Its primes see the state after, or in the last state that one.
    /// An alias that fails, or is no record, gives a notice and leaves the state as it is.
    pub fn alias(&self, trace: &[&[u64]], steps: &[Step], index: usize) -> Option<Variables> {
        let alias = self.program.alias.as_ref()?;
        let reads_trace = alias.root.code.facts.traits.contains(Traits::HISTORY);
        let mut machine = self.machine_at(&trace[if reads_trace { 0 } else { index }..=index]);
        machine.position.level = index as u32 + 1;
        machine.scratch.in_trace = reads_trace;
        machine.scratch.action = reads_trace.then(|| self.action_before(trace, steps, index)).flatten();
        machine.load(trace.get(index + 1).unwrap_or(&trace[index]));
        let next: Vec<Cell> = machine.state().to_vec();
        machine.load(trace[index]);
        machine.complete_with(&next);
        let problem = match datum(&mut machine, alias) {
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
        self.context.notify(alias.subject.span, || format!("The ALIAS cannot be shown. {problem}"));
        None
    }

    /// The VIEW of a stored state, if the config has one.
    pub fn view(&self, stored: &[u64]) -> Option<Datum> {
        datum(&mut self.machine_at(&[stored]), self.program.view.as_ref()?).ok()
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
        let postconditions = &self.program.postconditions;
        let trace = if postconditions.is_empty() { &[] } else { trace };
        let mut machine = self.machine_at(trace);
        machine.scratch.counterexample =
            Some((1..trace.len()).map(|index| self.action_before(trace, steps, index)).collect());
        machine.position = position_after(counts, behaviours);
        postconditions.iter().try_for_each(|check| require(&mut machine, check))
    }

    /// The notices that have not been given yet.
    pub fn notices(&self) -> Vec<Notice> {
        self.context.take_notices()
    }

    /// The action that makes a trace's state from the one before it: the one that a simulation ran,
    /// or else the first that can.
    fn action_before(&self, trace: &[&[u64]], steps: &[Step], index: usize) -> Option<usize> {
        let (from, mut worker) = (index.checked_sub(1)?, self.worker());
        let (Step { seed, ordinal }, at) = (steps[from], Position { level: index as u32, ..Position::default() });
        worker.set_replaying(true);
        seed.and_then(|seed| worker.simulated_action(trace[from], &at, seed, ordinal as usize, trace[index]))
            .or_else(|| worker.action_to(trace[from], &at, trace[index]))
    }

    /// A machine in the last of these states, which knows them as its path.
    fn machine_at(&self, path: &[&[u64]]) -> Machine<'p> {
        let mut machine = Machine::new(&self.context);
        for stored in path {
            machine.load(stored);
            if path.len() > 1 || self.program.alias.is_some() || !self.program.postconditions.is_empty() {
                let record = machine.state_record();
                machine.scratch.path.push(record);
            }
        }
        machine
    }
}

impl<'p> System for Checker<'p> {
    type Fault = Fault;
    type Worker<'s>
        = Worker<'s, 'p>
    where
        Self: 's;

    fn worker(&self) -> Worker<'_, 'p> {
        Worker::new(self)
    }

    fn observes_search(&self) -> bool {
        self.traits.intersects(Traits::OBSERVES | Traits::HISTORY)
    }

    fn asks_to_stop(&self) -> bool {
        self.context.exit_requested.load(Relaxed)
    }

    fn is_violation(&self, fault: &Fault) -> bool {
        matches!(fault, Fault::Violation(_))
    }

    fn check_periodically(&self, counts: &Counts, behaviours: &Behaviours) -> Result<(), Fault> {
        let mut machine = Machine::new(&self.context);
        machine.position = position_after(counts, behaviours);
        self.program.periodic.iter().try_for_each(|check| require(&mut machine, check))
    }

    fn has_wide_fingerprints(&self) -> bool {
        self.context.settings.wide_fingerprints
    }

    fn inputs(&self) -> Option<&Inputs> {
        Some(&self.context.inputs)
    }

    fn memory(&self) -> usize {
        self.context.store.heap.bytes()
    }
}

/// Where a run stands, for a formula that is about no state.
fn position_after(counts: &Counts, behaviours: &Behaviours) -> Position {
    let behaviour = behaviours.count.checked_sub(1);
    Position { level: counts.depth, counts: *counts, behaviour, lengths: behaviours.lengths() }
}

fn lone<'p>(compiler: &mut Compiler<'p>, expr: &'p Expr, role: Role) -> Check<'p> {
    let root = compiler.assertion(&Piece { expr, env: None, caller: None });
    Check { root, subject: Subject { role, name: None, listed_as: None, span: expr.span } }
}

fn datum<'p>(machine: &mut Machine<'p>, check: &Check<'p>) -> Result<Datum, Fault> {
    let value = machine.eval_root(check.root).and_then(|value| machine.printable(value));
    value.map(Datum::of).map_err(|fail| machine.fault(fail, &check.subject))
}
