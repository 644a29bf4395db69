//! The explainer's one way to the interpreter: the value of a piece in the states of a trace.

use std::sync::Arc;

use tlcrs_model::{Bound, Expr, ExprKind, Operator, Origin};
use tlcrs_value::{Datum, Value};

use crate::code::Root;
use crate::context::Context;
use crate::lower::scope::{Piece, Position, Scope};
use crate::lower::{Compiler, Target, instances};
use crate::machine::{Machine, Res, size_bound};

/// The most pieces that one explanation evaluates. It then stays as coarse as it is.
const MOST_EVALUATIONS: usize = 200_000;
const FUEL_FOR_A_VALUE: u64 = 2_000_000;

/// Where a piece is evaluated. States are named by their indices in the trace.
#[derive(Clone, Copy, Default)]
pub(super) struct Scene<'p> {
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

pub(super) struct Probe<'t, 'p> {
    pub compiler: Compiler<'p>,
    pub trace: &'t [&'t [u64]],
    /// The compiler's own machine is reset whenever it folds a constant.
    machine: Machine<'p>,
    evaluations: usize,
}

impl<'t, 'p> Probe<'t, 'p> {
    pub fn new(context: &Arc<Context<'p>>, trace: &'t [&'t [u64]]) -> Self {
        let (mut compiler, mut machine) = (Compiler::new(context), Machine::new(context));
        (compiler.machine.scratch.quiet, machine.scratch.quiet) = (true, true);
        Self { compiler, trace, machine, evaluations: 0 }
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
        self.within(scene, |machine| machine.test_root(root))
    }

    /// A permanent value.
    pub fn value(&mut self, piece: &Piece<'p>, scene: Scene<'p>) -> Option<Value> {
        let root = self.lowered(piece)?;
        self.within(scene, |machine| {
            let value = machine.eval_root(root).and_then(|value| machine.settle(value))?;
            Ok(machine.heap.intern(value))
        })?
    }

    /// A value to show. The search may never have computed all of it, so the work is bounded.
    pub fn datum(&mut self, root: Root<'p>, scene: Scene<'p>) -> Option<Datum> {
        self.within(scene, |machine| {
            let unlimited = std::mem::replace(&mut machine.fuel, FUEL_FOR_A_VALUE);
            let value = machine.eval_root(root).and_then(|value| machine.printable(value));
            machine.fuel = unlimited;
            value.map(Datum::of)
        })
    }

    pub fn contains(&mut self, set: &Piece<'p>, element: Value, scene: Scene<'p>) -> Option<bool> {
        let root = self.lowered(set)?;
        self.within(scene, |machine| machine.eval_root(root).and_then(|set| machine.contains(set, element)))
    }

    /// The variables of a state, with their values.
    pub fn variables(&mut self, state: usize) -> Vec<(&'p str, Datum)> {
        let names = self.compiler.model.variables.iter().map(|variable| variable.name.as_str());
        let values = self.within(Scene::at(state), |machine| {
            Ok(machine.state().iter().filter_map(|cell| cell.value()).map(Datum::of).collect::<Vec<_>>())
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
            self.within(scene, |machine| {
                let set = machine.eval_root(root)?;
                let small = size_bound(set) <= MOST_EVALUATIONS as f64;
                Ok(small.then(|| machine.listed(set)).transpose()?.and_then(|set| machine.heap.intern(set)))
            })?
        };
        let sets: Vec<_> = bounds.iter().map(listed).collect::<Option<_>>()?;
        let instance = |entries| Piece { env: Some(Scope::new(piece.env.clone(), None, entries)), ..piece.part(body) };
        Some(instances(bounds, &sets, MOST_EVALUATIONS)?.into_iter().map(instance).collect())
    }

    /// What is behind a name, a call or a LET, unless that is a part of the library.
    pub fn unfolded(&mut self, piece: &Piece<'p>) -> Option<Piece<'p>> {
        let hidden = matches!(piece.expr.kind, ExprKind::Apply(operator, _) if !self.is_users(operator, piece));
        if hidden { None } else { self.compiler.unfolded(piece) }
    }

    fn is_users(&self, operator: Operator, piece: &Piece<'p>) -> bool {
        let Target::Known(id, _) = self.compiler.target(operator, &piece.env) else {
            return false;
        };
        self.compiler.model.defs[id.index()].origin != Origin::Library
    }

    /// The conjunction of some pieces, as an action.
    pub fn action(&mut self, conjuncts: &[Piece<'p>]) -> Option<Root<'p>> {
        let span = conjuncts.last()?.expr.span;
        self.evaluations += conjuncts.len();
        (!self.is_spent()).then(|| {
            self.compiler.root_with(Position::Action, |compiler, site| {
                let items = conjuncts.iter().map(|piece| compiler.piece(piece, site)).collect();
                compiler.junction(true, items, span, site)
            })
        })
    }

    /// Whether the conjunction of some pieces takes a step of this kind from a state.
    pub fn takes(&mut self, conjuncts: &[Piece<'p>], state: usize, kind: StepKind) -> Option<bool> {
        let root = self.action(conjuncts)?;
        self.has_step(root, state, kind)
    }

    pub fn has_step(&mut self, action: Root<'p>, state: usize, kind: StepKind) -> Option<bool> {
        let mut go_on = |machine: &mut Machine<'p>| {
            Ok(match kind {
                StepKind::Any => false,
                StepKind::Changing => {
                    let mut writes = machine.step.writes();
                    writes.all(|(variable, cell)| cell.stands_for(machine.state()[variable as usize].origin()))
                }
                StepKind::Omitting(variable) => machine.step.is_assigned(variable),
            })
        };
        self.within(Scene::at(state), |machine| machine.walk_root(action, None, &mut go_on)).map(|exhausted| !exhausted)
    }

    /// Runs `work` in a scene. Its result must not point into the machine's memory.
    fn within<T>(&mut self, scene: Scene<'p>, mut work: impl FnMut(&mut Machine<'p>) -> Res<T>) -> Option<T> {
        let machine = &mut self.machine;
        machine.reset();
        let start = machine.step.progress();
        let next = scene.next.map(|next| {
            machine.load(self.trace[next]);
            machine.state().to_vec()
        });
        if let Some(state) = scene.state {
            machine.load(self.trace[state]);
            machine.position.level = state as u32 + 1;
        }
        machine.complete_with(&next.unwrap_or_default());
        let mut result = None;
        let mut run = |machine: &mut Machine<'p>| {
            result = Some(machine.with_prime(scene.primed, &mut work)?);
            Ok(false)
        };
        // A failure stays in the machine until the next one replaces it.
        let _ = match scene.after {
            Some(action) => machine.walk_root(action, None, &mut run),
            None => run(machine),
        };
        machine.undo(start);
        result
    }
}

#[derive(Clone, Copy)]
pub(super) enum StepKind {
    Any,
    /// It gives some variable another value.
    Changing,
    /// It gives this variable no value.
    Omitting(u32),
}
