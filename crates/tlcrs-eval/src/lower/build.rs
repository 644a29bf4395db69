//! Makes nodes, and works out their facts from those of their operands.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_model::{Binding, Span};
use tlcrs_value::deeper;

use super::Compiler;
use super::scope::{Position, Site};
use crate::code::{Callee, Code, Memo, NO_HINT, Node, Op};
use crate::facts::{Facts, Input, Traits};
use crate::machine::runner;

/// The stack is checked once in so many levels of nodes.
const CHECKED_HEIGHT: u32 = 128;
/// The guess at how often a loop over an unknown set goes round.
const LOOP_FACTOR: u32 = 6;
/// Code that costs less than this, or reads more inputs than this, gets no memo.
const MEMO_COST: u32 = 24;
const MEMO_INPUTS: usize = 12;

impl<'p> Compiler<'p> {
    pub fn node(&mut self, op: Op<'p>, span: Span, site: &Site<'p>) -> Code<'p> {
        self.node_with(op, None, Traits::empty(), span, site)
    }

    /// A node that also runs a function with these facts, or has these traits of its own.
    pub(super) fn node_with(
        &mut self,
        op: Op<'p>,
        function: Option<Facts<'p>>,
        traits: Traits,
        span: Span,
        site: &Site<'p>,
    ) -> Code<'p> {
        let mut facts = self.facts(&op, function, span, site);
        facts.traits |= traits;
        let plain = site.position == Position::Value || is_plain(&op, site.position);
        let mut code = self.place(op, plain, facts);
        if self.optimise && plain {
            code = self.folded(code, site);
            code = self.memoised(code, site);
        }
        if code.facts.height >= CHECKED_HEIGHT {
            code = self.place(Op::Deep(code), code.plain, Facts { height: 0, ..*code.facts });
        }
        code
    }

    pub(super) fn place(&mut self, op: Op<'p>, plain: bool, facts: Facts<'p>) -> Code<'p> {
        self.nodes += 1;
        let facts = &*self.memory.alloc(facts);
        self.memory.alloc(Node { op, run: runner(op, self.optimise), plain, hint: NO_HINT.into(), facts })
    }

    fn facts(&mut self, op: &Op<'p>, function: Option<Facts<'p>>, span: Span, site: &Site<'p>) -> Facts<'p> {
        let depth = site.layout.depth;
        let mut inputs = own_inputs(op, depth);
        let mut facts = Facts {
            span,
            caller: site.caller,
            inputs: &[],
            traits: own_traits(op),
            unfinished: None,
            cost: 0,
            height: 0,
        };
        let mut include = |part: &Facts<'p>| {
            inputs.extend_from_slice(part.inputs);
            facts.traits |= part.traits;
            facts.unfinished = facts.unfinished.into_iter().chain(part.unfinished).min();
            facts.height = facts.height.max(part.height + 1);
        };
        op.for_each_child(|child| include(child.facts));
        function.iter().for_each(include);
        inputs.retain(|input| !matches!(*input, Input::Slot { depth: d, slot } if d == depth && op.binds(slot)));
        inputs.sort_unstable();
        inputs.dedup();
        let cost = self.cost(op).saturating_add(function.map_or(0, |function| function.cost));
        Facts { inputs: self.memory.alloc_slice_copy(&inputs), cost: cost.min(1 << 20), ..facts }
    }

    fn cost(&self, op: &Op<'p>) -> u32 {
        let mut operands = 0u32;
        op.for_each_child(|child| operands = operands.saturating_add(child.facts.cost));
        // Each item of a junction may decide it, so later ones count for less.
        let fading = |items: &[Code]| items.iter().rfold(0, |rest, item| item.facts.cost + rest / 3 * 2);
        let own = match *op {
            Op::Const(_) | Op::Local(_) | Op::Var(_) => 0,
            Op::And(items) if !self.root.mostly_true => return 1 + fading(items),
            Op::Or(items) => return 1 + fading(items),
            Op::Implies(a, b) => return 1 + a.facts.cost + b.facts.cost / 2,
            Op::If(condition, a, b) => return 1 + condition.facts.cost + (a.facts.cost + b.facts.cost) / 2,
            Op::Bind(binder) => {
                let rounds = binder.bounds.iter().map(|bound| match bound.domain.constant() {
                    Some(set) if set.form().is_none() => set.items().len() as u32,
                    _ => LOOP_FACTOR,
                });
                rounds.fold(binder.body.facts.cost + 2, u32::saturating_mul)
            }
            Op::In(_, set) | Op::SubsetEq(_, set) if set.constant().is_some_and(is_nested_set) => 8,
            Op::Tuple(items) | Op::Record(_, items) | Op::Set(items) => 2 + items.len() as u32,
            Op::Call(..) | Op::Except(..) | Op::Insert(..) | Op::Remove(..) => 4,
            Op::Union(..) | Op::Intersection(..) | Op::Difference(..) | Op::SubsetEq(..) | Op::BigUnion(_) => 8,
            Op::Strict(..) => 3,
            _ => 1,
        };
        own.saturating_add(operands)
    }

    fn memoised(&mut self, code: Code<'p>, site: &Site<'p>) -> Code<'p> {
        let Facts { inputs, cost, .. } = *code.facts;
        let worthy =
            matches!(code.op, Op::Bind(_) | Op::ApplyAt(..) | Op::Call(..) | Op::And(_) | Op::Or(_) | Op::Strict(..));
        let pays = inputs.len() <= MEMO_INPUTS && cost >= MEMO_COST + 2 * inputs.len() as u32;
        if !(self.context.settings.uses_caches() && worthy && pays && code.facts.is_function_of_inputs()) {
            return code;
        }
        let id = self.context.memos.fetch_add(1, Relaxed);
        let memo = self.memory.alloc(Memo { id, depth: site.layout.depth, inputs, body: code });
        self.place(Op::Memo(memo), true, *code.facts)
    }
}

fn is_nested_set(set: tlcrs_value::Value) -> bool {
    set.form().is_some() && set.items().iter().any(|part| !part.is_scalar())
}

fn own_inputs(op: &Op, depth: u32) -> Vec<Input> {
    match *op {
        Op::Var(variable) => vec![Input::Var(variable)],
        Op::Next(variable) | Op::Assign(variable, _) => vec![Input::Next(variable)],
        Op::Keep(set) => set.variables.iter().flat_map(|&v| [Input::Var(v), Input::Next(v)]).collect(),
        Op::Local(slot) => vec![Input::Slot { depth, slot }],
        Op::Param(place) | Op::Call(Callee::Param(place), _) => {
            vec![Input::Slot { depth: depth - place.up, slot: place.slot }]
        }
        _ => Vec::new(),
    }
}

fn own_traits(op: &Op) -> Traits {
    match *op {
        Op::Enabled(Some(_), _) | Op::Compose(Some(_), ..) => Traits::CONTEXTUAL | Traits::FRESH,
        Op::Mapped(..) | Op::Prime(_) | Op::Unchanged(_) | Op::Enabled(..) | Op::Compose(..) => Traits::CONTEXTUAL,
        Op::Bind(_) | Op::ApplyAt(..) | Op::Let(..) => Traits::BINDS,
        Op::Call(..) | Op::Closure(..) => Traits::CALLS,
        _ => Traits::empty(),
    }
}

/// Whether the walker would do no more with this node than test it.
fn is_plain(op: &Op, position: Position) -> bool {
    match *op {
        Op::And(items) => items.iter().all(|item| item.plain),
        Op::Bind(binder) if binder.form == Binding::ForAll => binder.body.plain,
        Op::Bind(binder) => binder.form != Binding::Exists,
        Op::ApplyAt(binder, _) => binder.body.plain,
        Op::If(_, a, b) => a.plain && b.plain,
        Op::Case(arms, other) => arms.iter().map(|arm| arm.1).chain(other).all(|arm| arm.plain),
        Op::Implies(_, body) | Op::Let(_, body) | Op::Lazy(_, body) => body.plain,
        Op::Equal(target, _) | Op::In(target, _) | Op::SubsetEq(target, _) => !may_be_assignable(target, position),
        Op::Call(Callee::Known(function, _), _) => function.body.get().is_some_and(|body| body.code.plain),
        Op::Or(_) | Op::Param(_) | Op::Call(..) | Op::Assign(..) | Op::Keep(_) | Op::Unchanged(_) | Op::Compose(..) => {
            false
        }
        _ => true,
    }
}

fn may_be_assignable(mut code: Code, position: Position) -> bool {
    loop {
        code = match code.op {
            Op::Lazy(_, inner) | Op::Let(_, inner) | Op::Deep(inner) => inner,
            Op::Memo(memo) => memo.body,
            Op::Call(Callee::Known(function, _), _) => {
                let leads_on =
                    |body: Code| !matches!(body.op, Op::If(..) | Op::Case(..) | Op::Bind(_) | Op::ApplyAt(..));
                return function.body.get().is_none_or(|body| leads_on(body.code));
            }
            Op::Var(_) => return position == Position::Any,
            Op::Tuple(items) => return items.iter().any(|item| deeper(|| may_be_assignable(item, position))),
            Op::Next(_) | Op::Prime(_) | Op::Param(_) | Op::Call(..) | Op::Mapped(..) => return true,
            _ => return false,
        };
    }
}
