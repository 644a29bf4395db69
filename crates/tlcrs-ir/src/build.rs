//! Makes nodes, and works out what each reads and costs from its operands.

use std::cell::Cell;
use std::collections::BTreeMap;

use bumpalo_herd::Member;
use tlcrs_value::Value;

use crate::expr::{Def, Expr, Input, Label, Name, Node, Op, Origin, Position, Reads};
use crate::{cost, reads, walk};

/// The one way to make expressions. They live as long as the memory that it is given.
pub struct Builder<'p> {
    memory: Member<'p>,
    ids: Cell<u32>,
}

impl<'p> Builder<'p> {
    pub(crate) fn new(memory: Member<'p>) -> Self {
        Self { memory, ids: Cell::new(0) }
    }

    /// Moves an item to where the expressions live. It is never dropped.
    pub fn alloc<T>(&self, item: T) -> &'p T {
        self.memory.alloc(item)
    }

    /// Copies items to where the expressions live.
    pub fn slice<T: Copy>(&self, items: &[T]) -> &'p [T] {
        self.memory.alloc_slice_copy(items)
    }

    pub(crate) fn text(&self, text: &str) -> &'p str {
        self.memory.alloc_str(text)
    }

    /// An expression.
    pub fn node(&self, op: Op<'p>, origin: Origin<'p>) -> Expr<'p> {
        let (inputs, traits) = reads::all(&op);
        let mut known = inputs.is_empty().then_some(&[][..]);
        op.for_each_child(|child| known = known.or(Some(child.reads.inputs).filter(|own| *own == &inputs[..])));
        let reads = Reads { inputs: known.unwrap_or_else(|| self.slice(&inputs)), traits };
        self.alloc(Node { op, origin, reads, walk: walk::of(&op), cost: cost::of(&op) })
    }

    /// `TRUE` or `FALSE`
    pub fn truth(&self, truth: bool, origin: Origin<'p>) -> Expr<'p> {
        self.node(Op::Const(Value::bool(truth)), origin)
    }

    pub(crate) fn label(&self, text: &'p str) -> Label<'p> {
        Label { id: self.ids.replace(self.ids.get() + 1), text }
    }

    /// A name that nothing else has.
    pub fn name(&self, text: &'p str) -> Name<'p> {
        self.alloc(self.label(text))
    }

    pub(crate) fn def(&self, text: &'p str, body: Expr<'p>) -> &'p Def<'p> {
        self.alloc(Def { name: self.label(text), body })
    }

    /// The body, under a LET with those of the definitions that it needs and that are wanted.
    pub(crate) fn let_in(&self, is_wanted: impl Fn(&Def<'p>) -> bool, body: Expr<'p>) -> Expr<'p> {
        let (mut defs, mut waiting) = (BTreeMap::new(), vec![body]);
        while let Some(user) = waiting.pop() {
            for input in user.reads.inputs {
                if let Input::Def(def) = *input
                    && is_wanted(def)
                    && defs.insert(def.name.id, def).is_none()
                {
                    waiting.push(def.body);
                }
            }
        }
        let inner = match body.op {
            _ if defs.is_empty() => return body,
            Op::Let(more, inner) => {
                defs.extend(more.iter().map(|&def| (def.name.id, def)));
                inner
            }
            _ => body,
        };
        self.node(Op::Let(self.slice(&Vec::from_iter(defs.into_values())), inner), body.origin)
    }

    /// A part of an expression, under a LET with all the definitions that it needs from around it.
    /// That is how a part is lifted out to run by itself.
    pub fn lifted(&self, part: Expr<'p>) -> Expr<'p> {
        self.let_in(|_| true, part)
    }

    /// A conjunction if `all`, or else a disjunction, without what cannot change its result.
    pub fn junction(&self, all: bool, items: &[Expr<'p>], origin: Origin<'p>, position: Position) -> Expr<'p> {
        let truth = |item: Expr| item.constant().and_then(Value::as_bool);
        let mut flat = Vec::with_capacity(items.len());
        for &item in items {
            match (item.op, all) {
                (Op::And(inner), true) | (Op::Or(inner), false) => flat.extend_from_slice(inner),
                _ if truth(item) == Some(all) => {}
                _ => flat.push(item),
            }
        }
        // The walker takes every branch of a disjunction, even after a true one.
        if (all || position == Position::Value)
            && let Some(decisive) = flat.iter().position(|item| truth(item) == Some(!all))
        {
            flat.truncate(decisive + 1);
        }
        match flat[..] {
            [] => self.truth(all, origin),
            [only] if only.is_predicate() || truth(only).is_some() => only,
            _ => self.node(if all { Op::And(self.slice(&flat)) } else { Op::Or(self.slice(&flat)) }, origin),
        }
    }
}
