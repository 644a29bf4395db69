//! Steps that are taken one at a time, by name: for following a log or a trace, and for a person.
//!
//! ```text
//! Next ─relation→ a tree of calls and choices ─walk→ each step, as a Reached
//! ```
//!
//! The search asks for all successors, and needs only their fingerprints. A [`Stepper`] is asked for
//! the steps through some operators, and tells which calls and choices led to each. It runs the same
//! code on the same interpreter, and applies no constraint, VIEW or SYMMETRY unless it is asked to.

mod lasso;
mod reached;
mod relation;
mod states;
mod walk;

use std::marker::PhantomData;

use tlcrs_engine::Position;
use tlcrs_eval::{Compiler, Fault, Interpreter, Machine};
use tlcrs_ir::Traits;
use tlcrs_library::HostExt;
use tlcrs_model::Span;
use tlcrs_value::{Datum, Encoder, Value, Within, deeper};

pub use lasso::Endless;
pub use reached::{Reached, Sink};
pub use relation::Operator;
use relation::Relation;
pub use states::StateSet;
use walk::Walk;
pub use walk::{Arguments, Wanted};

use crate::Checker;
use crate::split::program::Program;
use crate::worker::generator::incomplete;

/// Takes single steps of a model. Its memory does not grow with their number.
pub struct Stepper<'s, 'p> {
    program: &'s Program<'p>,
    relation: Relation<'p>,
    interpreter: Interpreter<'p>,
    encoder: Encoder<'p>,
    has_drawn: bool,
    /// Decides what the spec's random operators give.
    pub seed: u64,
}

/// A stored state, and its place in a behaviour. An initial state is at level 1.
#[derive(Clone, Copy)]
pub struct At<'a> {
    /// The state.
    pub state: &'a [u64],
    /// What `TLCGet("level")` gives there.
    pub level: u32,
}

impl<'s, 'p> Stepper<'s, 'p> {
    /// A stepper, unless the model has no behaviour. `handlers` are the calls that name their steps although
    /// they stand behind a guard.
    pub fn new(checker: &'s Checker<'p>, handlers: &[Span]) -> Option<Self> {
        let (context, program) = (checker.context(), &checker.compiled.program);
        program.init.as_ref()?;
        let mut interpreter = Interpreter::new(context);
        interpreter.scratch().quiet = true;
        let relation = Relation::new(&mut Compiler::new(context), handlers)?;
        let encoder = Encoder::new(context.run.heap, context.run.model.variables.len(), false);
        Some(Self { program, relation, interpreter, encoder, has_drawn: false, seed: 0 })
    }

    /// The operators on the ways from the next-state relation to its steps. The first is the relation itself.
    pub fn operators(&self) -> &[Operator] {
        &self.relation.operators
    }

    /// The name of the initial predicate.
    pub fn init_name(&self) -> &'s str {
        self.program.init.as_ref().and_then(|init| init.subject.name.as_deref()).unwrap_or("Init")
    }

    /// Whether some step so far has drawn a random number, and so depends on the seed.
    pub fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    /// Whether some formula reads the states before the present one, and so needs [`Stepper::set_history`].
    pub fn reads_history(&self) -> bool {
        self.program.traits().contains(Traits::HISTORY)
    }

    /// Gives the states of the behaviour so far, up to the one from which the next steps are taken.
    pub fn set_history<'a>(&mut self, states: impl IntoIterator<Item = &'a [u64]>) {
        self.interpreter.enter(|machine, _| {
            machine.scratch.path.clear();
            for stored in states {
                let state = machine.decode(stored);
                let record = machine.in_state(state, HostExt::state_record);
                machine.scratch.path.push(record);
            }
        });
    }

    /// Hands on each initial state, up to the first error.
    pub fn initial(&mut self, sink: Sink<'_, 'p>) -> Result<(), Fault> {
        let Self { program, interpreter, encoder, .. } = self;
        let init = program.init.as_ref().expect("a stepper's model has a behaviour");
        interpreter.reset();
        let scratch = interpreter.scratch();
        scratch.position = Position::default();
        scratch.path.clear();
        scratch.reseed(0);
        interpreter.enter(|machine, _| {
            let mut unassigned = Ok(());
            let walked = machine.with_prime(true, |machine| {
                machine.walk_root(&init.root, &[], &mut |machine, _| {
                    if !machine.next().is_complete() {
                        unassigned = Err(incomplete(machine, &init.subject));
                        return Ok(false);
                    }
                    Ok(sink(&mut Reached::new(machine, program, encoder, None)))
                })
            });
            walked.map_err(|fail| machine.fault(fail, &init.subject)).and(unassigned)
        })
    }

    /// Hands on each step from a state, or each that is wanted. A way through the relation that fails is
    /// given up and the others go on; the result is the first such error.
    pub fn steps(&mut self, at: At<'_>, wanted: Option<Wanted<'_>>, sink: Sink<'_, 'p>) -> Result<(), Fault> {
        let Self { program, relation, interpreter, encoder, has_drawn, seed } = self;
        in_state(interpreter, at, |machine, _| {
            let hashes = machine.state().iter().flatten().map(|value| value.hash());
            machine.scratch.reseed(hashes.fold(*seed, u64::wrapping_add));
            let (before, walked) =
                (machine.scratch.random, Walk::new(relation, program, encoder, wanted, sink).run(machine));
            *has_drawn |= machine.scratch.random != before;
            walked
        })
    }

    /// Looks at the step that leaves a state as it is.
    pub fn stutter(&mut self, at: At<'_>, sink: Sink<'_, 'p>) {
        let Self { program, interpreter, encoder, .. } = self;
        in_state(interpreter, at, |machine, _| {
            machine.keep_rest();
            sink(&mut Reached::new(machine, program, encoder, None));
        });
    }

    /// Looks at a state as if a step led there: from the one before, or else from nowhere, as Init does.
    pub fn revisit(&mut self, before: Option<At<'_>>, state: &[u64], sink: Sink<'_, 'p>) {
        let Self { program, interpreter, encoder, .. } = self;
        interpreter.reset();
        interpreter.scratch().position = Position { level: before.map_or(0, |at| at.level), ..Position::default() };
        interpreter.enter(|machine, _| {
            let (current, next) =
                (before.map_or(machine.state(), |at| machine.decode(at.state)), machine.decode(state));
            machine.in_state(current, |machine| {
                machine.assign_rest(next);
                sink(&mut Reached::new(machine, program, encoder, None));
            });
        });
    }

    /// What the temporal formulas make of the behaviour that repeats its states from `cycle` on for ever.
    /// The last of `states` stands for the one at `cycle`, which a VIEW need not tell it from.
    pub fn endless(&mut self, states: &[&[u64]], cycle: usize) -> Result<Endless, Fault> {
        let Some(labelling) = &self.program.liveness else { return Ok(Endless::Violates(Vec::new())) };
        let labels = (1..).zip(states.windows(2)).map(|(level, pair)| {
            in_state(&mut self.interpreter, At { state: pair[0], level }, |machine, _| {
                lasso::labels(machine, labelling, pair[1])
            })
        });
        Ok(lasso::judge(labelling, &labels.collect::<Result<Vec<_>, _>>()?, cycle))
    }

    /// The stored form of the state with these values, unless one of them is no value that a state can hold.
    pub fn store<'d>(&mut self, values: impl IntoIterator<Item = &'d Datum>) -> Option<Vec<u64>> {
        let (mut stored, encoder) = (Vec::new(), &mut self.encoder);
        self.interpreter.enter(|machine, _| {
            let values = values.into_iter().map(|datum| value_of(machine, datum).map(Some));
            encoder.encode(&mut values.collect::<Option<Vec<_>>>()?, &mut stored);
            Some(())
        })?;
        Some(stored)
    }
}

fn in_state<'p, T>(
    interpreter: &mut Interpreter<'p>,
    at: At<'_>,
    work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> T,
) -> T {
    interpreter.reset();
    interpreter.scratch().position = Position { level: at.level, ..Position::default() };
    interpreter.enter(|machine, _| {
        let state = machine.decode(at.state);
        machine.in_state(state, |machine| work(machine, PhantomData))
    })
}

fn value_of<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, datum: &Datum) -> Option<Value<'v>> {
    let heap = machine.context.run.heap;
    let mut part = |datum| deeper(|| value_of(machine, datum));
    match datum {
        Datum::Bool(truth) => Some(Value::bool(*truth)),
        Datum::Int(number) => Value::int(*number),
        Datum::Str(text) => Some(heap.string(text)),
        Datum::ModelValue(name) => Some(heap.model_value(name)),
        Datum::Set(items) => {
            let mut items: Vec<_> = items.iter().map(part).collect::<Option<_>>()?;
            machine.arena.set(&mut items).ok()
        }
        Datum::Tuple(items) => {
            let items: Vec<_> = items.iter().map(part).collect::<Option<_>>()?;
            Some(machine.arena.tuple(&items))
        }
        Datum::Function(entries) => {
            let entries = entries.iter().map(|(key, result)| Some((part(key)?, part(result)?)));
            let mut entries: Vec<_> = entries.collect::<Option<_>>()?;
            machine.arena.function_of(&mut entries).ok()
        }
        _ => None,
    }
}
