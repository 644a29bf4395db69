//! Runs the instrumented code in the states that a worker expands and admits.

use tlcrs_engine::Handle;
use tlcrs_eval::{Interpreter, Machine, Tally};
use tlcrs_system::Expanded;
use tlcrs_value::Within;

use super::program::{Counted, Program};
use super::report::{Coverage, Part, Purpose, Steps};
use crate::copy;

/// What a worker has counted.
#[derive(Default)]
pub(crate) struct Counts {
    /// By formula, and then by site.
    tallies: Vec<Vec<Tally>>,
    /// For the handlers of all dispatches, in their order.
    steps: Vec<Steps>,
    states: u64,
}

/// [`Counts`] as plain numbers: the states, the steps and the tallies.
pub type Numbers = (u64, Vec<[u64; 2]>, Vec<Vec<[u64; 2]>>);

/// What a worker remembers from expanding a state to admitting its successors.
#[derive(Default)]
pub(crate) struct Counter {
    /// Successors in the order of their handles, each with its level and the handler that made it.
    pending: Vec<(u32, u32, Option<usize>)>,
}

impl Counter {
    pub fn expand<'p>(
        &mut self,
        program: &Program<'p>,
        interpreter: &mut Interpreter<'p>,
        expanded: &Expanded<'_>,
        counts: &mut Counts,
    ) {
        let mut makers = Vec::new();
        counts.states += 1;
        counts.run(program, interpreter, Some((expanded.state, expanded.level)), |counts, machine, _| {
            for (index, &(action, text)) in program.actions.iter().enumerate() {
                let (dispatch, _, first) = &program.dispatches[text];
                let is_taken = expanded.action.is_none_or(|taken| taken == index);
                counts.walk(machine, action, &mut |counts, machine, _| {
                    if is_taken {
                        makers.push(dispatch.innermost(&machine.visit_log.path).map(|(handler, _)| first + handler));
                        counts.check_step(program, machine);
                    }
                });
            }
        });
        makers.iter().flatten().for_each(|&handler| counts.steps[handler].generated += 1);
        // Where a spec draws random numbers, the copy may have taken other steps than the search.
        if makers.len() != expanded.successors.len() {
            makers = vec![None; expanded.successors.len()];
        }
        let each = expanded.successors.iter().zip(makers);
        self.pending.extend(each.map(|(successor, maker)| (successor.handle.0, expanded.level + 1, maker)));
    }

    pub fn admit<'p>(
        &self,
        program: &Program<'p>,
        interpreter: &mut Interpreter<'p>,
        handle: Handle,
        state: &[u64],
        counts: &mut Counts,
    ) {
        let Ok(at) = self.pending.binary_search_by_key(&handle.0, |(handle, ..)| *handle) else { return };
        let (_, level, maker) = self.pending[at];
        maker.into_iter().for_each(|handler| counts.steps[handler].distinct += 1);
        counts.run(program, interpreter, Some((state, level)), |counts, machine, _| {
            counts.hold(program, machine, Purpose::Invariant);
        });
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }
}

type Sink<'a, 'p> = &'a mut dyn for<'s> FnMut(&mut Counts, &mut Machine<'p, 's>, Within<'s, 'p>);

/// An error ends the evaluation that meets it. The search reports it, if it comes as far.
impl Counts {
    pub fn initial<'p>(&mut self, program: &Program<'p>, interpreter: &mut Interpreter<'p>) {
        let Some(init) = program.init else { return };
        self.run(program, interpreter, None, |counts, machine, _| {
            machine.scratch.reseed(0);
            machine.with_prime(true, |machine| {
                counts.walk(machine, init, &mut |counts, machine, _| {
                    counts.hold(program, machine, Purpose::Constraint);
                    let state = machine.next_state();
                    machine.in_state(state, |machine| counts.hold(program, machine, Purpose::Invariant));
                });
            });
        });
    }

    fn run<'p>(
        &mut self,
        program: &Program<'p>,
        interpreter: &mut Interpreter<'p>,
        state: Option<(&[u64], u32)>,
        work: impl for<'v> FnOnce(&mut Self, &mut Machine<'p, 'v>, Within<'v, 'p>),
    ) {
        self.make_room(program);
        let run = || copy::in_state(interpreter, state, |machine, within| work(self, machine, within));
        if program.sets_registers { copy::without_effects(&program.context, run) } else { run() }
    }

    fn make_room(&mut self, program: &Program<'_>) {
        let handlers = program.dispatches.last().map_or(0, |(dispatch, _, first)| first + dispatch.handlers.len());
        self.tallies.resize(program.formulas.len(), Vec::new());
        self.steps.resize(handlers, Steps::default());
    }

    /// Has the machine count for one formula during `work`.
    fn counting<'p: 'v, 'v, T>(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        formula: usize,
        work: impl FnOnce(&mut Self, &mut Machine<'p, 'v>) -> T,
    ) -> T {
        std::mem::swap(&mut machine.visit_log.tallies, &mut self.tallies[formula]);
        let result = work(self, machine);
        std::mem::swap(&mut machine.visit_log.tallies, &mut self.tallies[formula]);
        result
    }

    fn walk<'p: 'v, 'v>(&mut self, machine: &mut Machine<'p, 'v>, action: Counted<'p>, sink: Sink<'_, 'p>) {
        let _ = self.counting(machine, action.formula, |counts, machine| {
            machine.walk_root(&action.root, &[], &mut |machine, within| {
                let is_complete = machine.next().is_complete();
                if is_complete {
                    sink(counts, machine, within);
                }
                Ok(is_complete)
            })
        });
    }

    /// Evaluates the formulas that have a purpose, up to the first that does not hold.
    fn hold<'p: 'v, 'v>(&mut self, program: &Program<'p>, machine: &mut Machine<'p, 'v>, purpose: Purpose) -> bool {
        program.checks.iter().filter(|(own, _)| *own == purpose).all(|(_, check)| {
            self.counting(machine, check.formula, |_, machine| machine.truth_of(&check.root, &[]).unwrap_or(false))
        })
    }

    fn check_step<'p: 'v, 'v>(&mut self, program: &Program<'p>, machine: &mut Machine<'p, 'v>) {
        if machine.as_successor(|m| m.with_prime(true, |machine| self.hold(program, machine, Purpose::Constraint))) {
            self.hold(program, machine, Purpose::ActionConstraint);
        }
        self.hold(program, machine, Purpose::ActionProperty);
    }

    pub fn add(&mut self, other: &Self) {
        fn zip_longest<T: Default + Clone>(own: &mut Vec<T>, other: &[T], add: impl Fn(&mut T, &T)) {
            own.resize(own.len().max(other.len()), T::default());
            own.iter_mut().zip(other).for_each(|(own, other)| add(own, other));
        }
        zip_longest(&mut self.tallies, &other.tallies, |own, other| zip_longest(own, other, |a, b| *a += *b));
        zip_longest(&mut self.steps, &other.steps, |own, other| {
            own.generated += other.generated;
            own.distinct += other.distinct;
        });
        self.states += other.states;
    }

    pub fn numbers(&self) -> Numbers {
        let tallies = |own: &Vec<Tally>| own.iter().map(|tally| [tally.held, tally.failed]).collect();
        let steps = self.steps.iter().map(|steps| [steps.generated, steps.distinct]).collect();
        (self.states, steps, self.tallies.iter().map(tallies).collect())
    }

    /// Nothing if a number is too large to be a count.
    pub fn from_numbers((states, steps, tallies): Numbers) -> Option<Self> {
        let numbers = steps.iter().chain(tallies.iter().flatten()).flatten();
        numbers.chain([&states]).all(|number| number >> 53 == 0).then_some(())?;
        let own = |pairs: Vec<[u64; 2]>| pairs.into_iter().map(|[held, failed]| Tally { held, failed }).collect();
        let steps = steps.into_iter().map(|[generated, distinct]| Steps { generated, distinct }).collect();
        Some(Self { states, steps, tallies: tallies.into_iter().map(own).collect() })
    }

    pub fn coverage(mut self, program: &Program<'_>) -> Coverage {
        self.make_room(program);
        let sites = program.context.sites.as_ref().expect("its code is instrumented");
        let mut formulas = Vec::new();
        for ((formula, numbers), tallies) in program.formulas.iter().zip(&self.tallies) {
            let compiled = formula.parts.iter().zip(numbers).filter(|&(_, &site)| sites.is_compiled(site));
            let counted = |(part, &site): (&Part, &u32)| Part {
                tally: tallies.get(site as usize).copied().unwrap_or_default(),
                ..*part
            };
            formulas.push(super::report::Formula { parts: compiled.map(counted).collect(), ..formula.clone() });
        }
        for (dispatch, formula, first) in &program.dispatches {
            formulas[*formula].handlers.extend(dispatch.handlers.iter().cloned().zip(self.steps[*first..].to_vec()));
        }
        Coverage { formulas, states: self.states }
    }
}
