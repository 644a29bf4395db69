//! Evaluation at load time: constant definitions, which TLC evaluates once too, and folding.

use std::rc::Rc;

use ahash::AHashSet;
use tlcrs_model::{Body, DefId, Expr, ExprKind, Level, Operator, Origin};
use tlcrs_value::{Form, Value, deeper};

use super::Compiler;
use super::scope::{Layout, Piece, Position, Site};
use crate::code::{Code, Op, Root};
use crate::facts::{Facts, Traits};
use crate::library;
use crate::machine::{Frame, Machine, Res, size_bound};

/// The work that one fold may do, and that all together may. The search may never need the result.
const FOLDING_FUEL: u64 = 200_000;
pub(super) const ALL_FOLDING_FUEL: u64 = 20_000_000;

impl<'p> Compiler<'p> {
    /// The value of a constant definition without parameters. One that fails has none, and fails
    /// again where it is used.
    pub(super) fn constant_definition(&mut self, id: DefId) -> Option<Value> {
        let def = &self.model.defs[id.index()];
        if def.nested || !def.params.is_empty() || self.context.levels.of_def(id) != Level::Constant {
            return None;
        }
        if let Some(&known) = self.context.constants.lock().get(&id) {
            return known;
        }
        if !self.constants_in_progress.insert(id) {
            return None;
        }
        let root = self.root_keeping(true, Position::Value, &|compiler, site| compiler.body(id, site));
        self.constants_in_progress.remove(&id);
        if root.code.facts.unfinished.is_some() {
            return None;
        }
        let varies = root.code.facts.traits.intersects(Traits::VOLATILE | Traits::CONTEXTUAL);
        let value = if varies { None } else { self.evaluate_once(root).ok().flatten() };
        self.context.constants.lock().insert(id, value);
        value
    }

    fn evaluate_once(&mut self, root: Root<'p>) -> Res<Option<Value>> {
        let value = self.machine.eval_root(root)?;
        let limit = self.context.settings.max_set_size as f64;
        let heap = self.machine.heap;
        Ok(match heap.intern(value) {
            // It holds a closure, which only this machine could run.
            None if value.form() != Some(Form::Lambda) && size_bound(value) <= limit => {
                heap.intern(self.machine.settle(value)?)
            }
            permanent => permanent,
        })
    }

    /// The value of a piece that is the same in every state and has no effect, or else nothing.
    pub fn constant(&mut self, piece: &Piece<'p>) -> Res<Option<Value>> {
        if self.level(piece) != Level::Constant {
            return Ok(None);
        }
        let root = self.root(piece, Position::Value);
        if root.code.facts.is_function_of_inputs() { self.evaluate_once(root) } else { Ok(None) }
    }

    /// Evaluates the constant definitions that print or set a register, used or not.
    pub fn run_constant_effects(&mut self) {
        let mut harmless = AHashSet::new();
        let has_effect = |id: DefId| {
            library::find(&self.model.defs[id.index()]).is_some_and(|native| native.traits.contains(Traits::IMPURE))
        };
        let defs = (0..).map(DefId).zip(&self.model.defs);
        let effectful: Vec<_> = defs
            .filter(|(_, def)| def.origin != Origin::Library && !def.nested && def.params.is_empty())
            .filter(|&(id, _)| self.context.levels.of_def(id) == Level::Constant)
            .filter(|&(id, _)| self.reaches(id, &has_effect, &mut harmless))
            .map(|(id, _)| id)
            .collect();
        for id in effectful {
            self.constant_definition(id);
        }
    }

    /// Whether a definition's body leads to one that is wanted. `cleared` holds definitions known to
    /// lead to none, and grows when the answer is no.
    pub(super) fn reaches(&self, from: DefId, wanted: &dyn Fn(DefId) -> bool, cleared: &mut AHashSet<DefId>) -> bool {
        let (mut seen, mut waiting) = (AHashSet::new(), vec![from]);
        while let Some(id) = waiting.pop() {
            let mut mentioned = Vec::new();
            if let Body::Expr(body) | Body::Function(body) = &self.model.defs[id.index()].body {
                mentions(body, &mut mentioned);
            }
            if mentioned.iter().copied().any(wanted) {
                return true;
            }
            waiting.extend(mentioned.into_iter().filter(|id| !cleared.contains(id) && seen.insert(*id)));
        }
        cleared.extend(seen);
        false
    }

    /// The node's value as a constant, if it reads nothing and is quickly computed.
    pub(super) fn folded(&mut self, code: Code<'p>, site: &Site<'p>) -> Code<'p> {
        let facts = *code.facts;
        let closed = facts.inputs.is_empty() && facts.is_function_of_inputs() && facts.unfinished.is_none();
        if !closed || facts.traits.contains(Traits::UNFOLDABLE) || matches!(code.op, Op::Const(_) | Op::Closure(..)) {
            return code;
        }
        let value = self.ahead_of_time(|machine| {
            let frame = blank_frames(machine, &site.layout);
            machine.eval(code, frame)
        });
        match value {
            Some(value) => {
                self.place(Op::Const(value), true, Facts { traits: Traits::empty(), cost: 0, height: 0, ..facts })
            }
            None => self.place(code.op, code.plain, Facts { traits: facts.traits | Traits::UNFOLDABLE, ..facts }),
        }
    }

    /// The permanent result of some work, unless it fails or takes long.
    pub(super) fn ahead_of_time(&mut self, work: impl FnOnce(&mut Machine<'p>) -> Res<Value>) -> Option<Value> {
        let fuel = FOLDING_FUEL.min(self.folding_fuel);
        self.machine.fuel = fuel;
        let value = work(&mut self.machine).ok().and_then(|value| self.machine.heap.intern(value));
        self.folding_fuel -= fuel - self.machine.fuel;
        self.machine.fuel = u64::MAX;
        self.machine.reset();
        value
    }
}

fn blank_frames(machine: &mut Machine, layout: &Rc<Layout>) -> Frame {
    let parent = layout.parent.as_ref().map(|parent| blank_frames(machine, parent));
    Frame::blank(&mut machine.arena, parent, layout.slots.get())
}

fn mentions(expr: &Expr, defs: &mut Vec<DefId>) {
    if let ExprKind::Apply(Operator::Def(id), _) | ExprKind::Operator(Operator::Def(id)) | ExprKind::Lambda(id) =
        expr.kind
    {
        defs.push(id);
    }
    expr.for_each_child(|child| deeper(|| mentions(child, defs)));
}
