//! Makes the successors of whole states, with no cache, no VIEW and no symmetry, and keeps count of the work.

use std::rc::Rc;

use tlcrs_eval::{Interpreter, Machine};
use tlcrs_library::Res;
use tlcrs_value::{Value, Within, hash};

use crate::compiled::Compiled;
use crate::split::check::Check;
use crate::split::program::Program;

/// The work that one state may take. A state that takes more, or fails, is left out of the sample.
const FUEL: u64 = 2_000_000;
const MOST_INITIAL_STATES: usize = 64;
/// A state with more successors than this is left out too.
const MOST_SUCCESSORS: usize = 2_000;

/// The interned value of each variable.
pub(super) type State<'p> = Rc<[Value<'p>]>;

pub(super) struct Successor<'p> {
    pub state: State<'p>,
    pub action: usize,
    /// Whether the constraints allow it.
    pub in_model: bool,
    /// See [`Expander::key`].
    pub key: u64,
}

/// All that a search can tell of a state.
pub(super) struct Future<'p> {
    pub state: State<'p>,
    pub successors: Vec<Successor<'p>>,
    /// The first invariant that is false in it.
    pub violated: Option<usize>,
}

pub(super) struct Expander<'s, 'p> {
    program: &'s Program<'p>,
    interpreter: Interpreter<'p>,
    /// How many states have been expanded.
    pub expansions: u64,
    /// The fuel that has been spent, and a unit for each value that has been made.
    pub work: u64,
}

impl<'s, 'p> Expander<'s, 'p> {
    pub fn new(compiled: &'s Compiled<'p>) -> Self {
        let mut interpreter = Interpreter::new(&compiled.context);
        interpreter.scratch().quiet = true;
        Self { program: &compiled.program, interpreter, expansions: 0, work: 0 }
    }

    /// The first few initial states that the constraints allow.
    pub fn initial(&mut self) -> Vec<State<'p>> {
        let (program, mut states) = (self.program, Vec::new());
        let Some(init) = &program.init else { return states };
        self.in_state(&[], |machine, _| {
            machine.with_prime(true, |machine| {
                machine.walk_root(&init.root, &[], &mut |machine, _| {
                    if all_hold(machine, &program.constraints)? {
                        states.extend(next_state(machine));
                    }
                    Ok(states.len() < MOST_INITIAL_STATES)
                })
            })
        });
        states
    }

    pub fn future(&mut self, state: &State<'p>) -> Option<Future<'p>> {
        let (program, mut steps, mut violated) = (self.program, Vec::new(), None);
        self.expansions += 1;
        let is_whole = self.in_state(state, |machine, _| {
            for (index, invariant) in program.invariants.iter().enumerate() {
                if violated.is_none() && !machine.truth_of(&invariant.root, &[])? {
                    violated = Some(index);
                }
            }
            program.actions.iter().enumerate().try_fold(true, |is_whole, (index, action)| {
                Ok(is_whole
                    && machine.walk_root(&action.root, &[], &mut |machine, _| {
                        let Some(state) = next_state(machine) else { return Ok(false) };
                        let in_model = machine.with_prime(true, |machine| all_hold(machine, &program.constraints))?
                            && all_hold(machine, &program.action_constraints)?;
                        steps.push((state, index, in_model));
                        Ok(steps.len() <= MOST_SUCCESSORS)
                    })?)
            })
        })?;
        self.work += program.actions.len() as u64;
        let successor = |(state, action, in_model): (State<'p>, _, _)| {
            Some(Successor { key: self.key(&state)?, state, action, in_model })
        };
        let successors = is_whole.then(|| steps.into_iter().map(successor).collect::<Option<_>>())??;
        Some(Future { state: state.clone(), successors, violated })
    }

    /// A hash of a state's VIEW, or of the state if there is none.
    pub fn key(&mut self, state: &[Value<'p>]) -> Option<u64> {
        self.key_of_image(state, 0)
    }

    /// The key of a state's image under a permutation. The first permutation is the identity.
    pub fn key_of_image(&mut self, state: &[Value<'p>], permutation: usize) -> Option<u64> {
        let view = self.program.view.as_ref();
        self.in_image(state, permutation, |machine, _| match view {
            Some(view) => machine.value_of(&view.root, &[]).and_then(|view| machine.storable(view)).map(Value::hash),
            None => Ok(machine.state().iter().flatten().fold(0, |sum, value| hash::entry(sum, value.hash()))),
        })
    }

    /// A key that all the images of a state share.
    pub fn key_of_orbit(&mut self, state: &[Value<'p>]) -> Option<u64> {
        let order = self.program.symmetry.as_ref().map_or(1, |symmetry| symmetry.order);
        (0..order).try_fold(u64::MAX, |least, permutation| Some(least.min(self.key_of_image(state, permutation)?)))
    }

    pub fn image(&mut self, state: &[Value<'p>], permutation: usize) -> Option<State<'p>> {
        self.in_image(state, permutation, |machine, _| {
            let heap = machine.context.run.heap;
            Ok(machine.state().iter().flatten().map(|&value| heap.intern(value)).collect())
        })?
    }

    fn in_state<T>(
        &mut self,
        state: &[Value<'p>],
        work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> Res<T>,
    ) -> Option<T> {
        self.in_image(state, 0, work)
    }

    fn in_image<T>(
        &mut self,
        values: &[Value<'p>],
        permutation: usize,
        work: impl for<'v> FnOnce(&mut Machine<'p, 'v>, Within<'v, 'p>) -> Res<T>,
    ) -> Option<T> {
        let symmetry = self.program.symmetry.as_ref().filter(|_| permutation > 0);
        self.interpreter.reset();
        self.interpreter.enter(|machine, within| {
            let state = machine.arena.alloc_slice(machine.state());
            for (own, &value) in state.iter_mut().zip(values) {
                *own = Some(symmetry.map_or(Ok(value), |it| it.image(&mut machine.arena, permutation, value)).ok()?);
            }
            machine.with_fuel(FUEL, |machine| {
                let result = machine.in_state(state, |machine| work(machine, within));
                self.work += values.len() as u64 + FUEL.saturating_sub(machine.scratch.fuel);
                result.ok()
            })
        })
    }
}

fn all_hold<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>, checks: &[Check<'p>]) -> Res<bool> {
    checks.iter().try_fold(true, |all, check| Ok(all && machine.truth_of(&check.root, &[])?))
}

/// The machine's next state, if every variable has a value there.
fn next_state<'p: 'v, 'v>(machine: &mut Machine<'p, 'v>) -> Option<State<'p>> {
    let (run, state) = (machine.context.run, machine.next_state());
    state[..run.model.variables.len()].iter().map(|value| run.heap.intern((*value)?)).collect()
}
