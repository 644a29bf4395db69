//! The explainer's one way to the interpreter: the value of a piece in the states of a trace.

use tlcrs_eval::{Compiler, Context, Machine, Root};
use tlcrs_ir::Position;
use tlcrs_ir::scope::Piece;
use tlcrs_library::{HostExt, Res};
use tlcrs_model::{Bound, Expr, ExprKind, Operator, Origin};
use tlcrs_value::{Datum, Value, Within, size_bound};

/// The most pieces that one explanation evaluates. It then stays as coarse as it is.
const MOST_EVALUATIONS: usize = 200_000;
const FUEL_FOR_A_VALUE: u64 = 2_000_000;

/// Where a piece is evaluated. States are named by their indices in the trace.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scene<'p> {
    pub state: Option<usize>,
    pub next: Option<usize>,
    /// The beginning of an action. Its first step assigns a part of the next state.
    pub after: Option<Root<'p>>,
    /// Whether the piece stands under a prime.
    pub primed: bool,
}

impl Scene<'_> {
    pub fn at(state: usize) -> Self {
        Self { state: Some(state), ..Self::default() }
    }

    pub fn step(state: usize, next: usize) -> Self {
        Self { next: Some(next), ..Self::at(state) }
    }

    pub fn primed(self) -> Self {
        Self { primed: true, ..self }
    }
}

pub(crate) struct Probe<'t, 'p> {
    pub compiler: Compiler<'p>,
    pub trace: &'t [&'t [u64]],
    /// The greatest progress of a way whose guards have been explained.
    pub furthest: Vec<usize>,
    evaluations: usize,
}

impl<'t, 'p> Probe<'t, 'p> {
    pub fn new(context: &Context<'p>, trace: &'t [&'t [u64]]) -> Self {
        let mut compiler = Compiler::new(context);
        compiler.interpreter.scratch().quiet = true;
        Self { compiler, trace, furthest: Vec::new(), evaluations: 0 }
    }

    pub fn lowered(&mut self, piece: &Piece<'p>) -> Option<Root<'p>> {
        self.evaluations += 1;
        (self.evaluations <= MOST_EVALUATIONS).then(|| self.compiler.root(piece, Position::Value))
    }

    /// Whether no more pieces are evaluated, so that a missing value does not mean an error.
    pub fn is_spent(&self) -> bool {
        self.evaluations > MOST_EVALUATIONS
    }

    pub fn truth(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<bool> {
        let root = self.lowered(piece)?;
        self.test(root, scene)
    }

    pub fn test(&mut self, root: Root<'p>, scene: Scene<'p>) -> Option<bool> {
        self.within(scene, |machine, _| machine.truth_of(&root, &[]))
    }

    /// An interned value.
    pub fn value(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<Value<'p>> {
        let root = self.lowered(piece)?;
        self.within(scene, |machine, _| {
            let value = machine.value_of(&root, &[]).and_then(|value| machine.materialise(value))?;
            Ok(machine.context.run.heap.intern(value))
        })?
    }

    /// A value to show. The search may never have computed all of it, so the work is bounded.
    pub fn datum(&mut self, root: Root<'p>, scene: Scene<'p>) -> Option<Datum> {
        self.within(scene, |machine, _| {
            let value =
                machine.with_fuel(FUEL_FOR_A_VALUE, |m| m.value_of(&root, &[]).and_then(|value| m.printable(value)));
            value.map(Datum::of)
        })
    }

    pub fn contains(&mut self, set: &Piece<'p>, element: Value<'p>, scene: Scene<'p>) -> Option<bool> {
        let root = self.lowered(set)?;
        self.within(scene, |machine, _| machine.value_of(&root, &[]).and_then(|set| machine.contains(set, element)))
    }

    /// The variables of a state, with their values.
    pub fn variables(&mut self, state: usize) -> Vec<(&'p str, Datum)> {
        let names = self.compiler.model.variables.iter().map(|variable| variable.name.as_str());
        let values = self.within(Scene::at(state), |machine, _| {
            Ok(machine.state().iter().copied().flatten().map(Datum::of).collect::<Vec<_>>())
        });
        names.zip(values.unwrap_or_default()).collect()
    }

    /// The body of a quantifier under each binding, unless there are too many.
    pub fn instances(
        &mut self,
        piece: &Piece<'p>,
        bounds: &'p [Bound],
        body: &'p Expr,
        scene: Scene<'p>,
    ) -> Option<Vec<Piece<'p>>> {
        let listed = |bound: &'p Bound| {
            let root = self.lowered(&piece.part(bound.domain.as_ref()?))?;
            self.within(scene, |machine, _| {
                let set = machine.value_of(&root, &[])?;
                let small = size_bound(set) <= MOST_EVALUATIONS as f64;
                Ok(small.then(|| machine.listed(set)).transpose()?.and_then(|set| machine.context.run.heap.intern(set)))
            })?
        };
        let sets: Vec<_> = bounds.iter().map(listed).collect::<Option<_>>()?;
        piece.instances(bounds, &sets, body, MOST_EVALUATIONS)
    }

    /// What is behind a name, a call or a LET, unless that is a part of the library.
    pub fn unfolded(&mut self, piece: &Piece<'p>) -> Option<Piece<'p>> {
        let hidden = matches!(piece.expr.kind, ExprKind::Apply(operator, _) if !self.is_users(operator, piece));
        if hidden { None } else { self.compiler.unfolded(piece) }
    }

    fn is_users(&self, operator: Operator, piece: &Piece<'p>) -> bool {
        piece.definition(operator).is_some_and(|(id, _)| self.compiler.model.defs[id.index()].origin != Origin::Library)
    }

    /// The conjunction of some pieces, as an action.
    pub fn action(&mut self, conjuncts: &[Piece<'p>]) -> Option<Root<'p>> {
        let origin = conjuncts.last()?.origin();
        self.evaluations += conjuncts.len();
        (!self.is_spent()).then(|| {
            self.compiler.root_with(Position::Action, |lowering| {
                let items = Vec::from_iter(conjuncts.iter().map(|piece| lowering.lower(piece)));
                lowering.junction(true, &items, origin)
            })
        })
    }

    /// Whether the conjunction of some pieces takes a step of this kind from a state.
    pub fn takes(&mut self, conjuncts: &[Piece<'p>], state: usize, kind: StepKind) -> Option<bool> {
        let root = self.action(conjuncts)?;
        self.has_step(root, state, kind)
    }

    pub fn has_step(&mut self, action: Root<'p>, state: usize, kind: StepKind) -> Option<bool> {
        let exhausted = self.within(Scene::at(state), |machine, _| {
            machine.walk_root(&action, &[], &mut |machine, _| {
                let (state, next) = (machine.state(), machine.next());
                Ok(match kind {
                    StepKind::Any => false,
                    StepKind::Changing => next
                        .writes()
                        .all(|(variable, new)| state[variable as usize].is_some_and(|old| new.stands_for(old))),
                    StepKind::Omitting(variable) => next.is_assigned(variable),
                })
            })
        });
        exhausted.map(|exhausted| !exhausted)
    }

    /// Runs `work` in a scene.
    fn within<T>(
        &mut self,
        scene: Scene<'p>,
        mut work: impl for<'v> FnMut(&mut Machine<'p, 'v>, Within<'v, 'p>) -> Res<T>,
    ) -> Option<T> {
        let (trace, mut result) = (self.trace, None);
        self.compiler.interpreter.reset();
        self.compiler.interpreter.enter(|machine, within| {
            let state = scene.state.map_or(machine.state(), |state| machine.decode(trace[state]));
            machine.scratch.position.level = scene.state.map_or(0, |state| state as u32 + 1);
            let next = scene.next.map(|next| machine.decode(trace[next]));
            machine.assign_rest(next.unwrap_or_default());
            // A failure stays in the machine until the next one replaces it.
            machine.in_state(state, |machine| match &scene.after {
                Some(action) => drop(machine.walk_root(action, &[], &mut |machine, within| {
                    result = machine.with_prime(scene.primed, |machine| work(machine, within)).ok();
                    Ok(false)
                })),
                None => result = machine.with_prime(scene.primed, |machine| work(machine, within)).ok(),
            });
        });
        result
    }
}

#[derive(Clone, Copy)]
pub(crate) enum StepKind {
    Any,
    /// It gives some variable another value.
    Changing,
    /// It gives this variable no value.
    Omitting(u32),
}
