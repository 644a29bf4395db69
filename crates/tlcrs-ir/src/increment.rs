//! What is left to check of an invariant after a step that changes a few items of one collection.
//!
//! If `\A a, b \in msgs : P(a, b)` held before the step, it holds now if it does of the pairs with a new element:
//! `(\A a \in new, b \in msgs : P(a, b)) /\ (\A a \in msgs, b \in new : P(a, b))`. That is its *increment*. Of
//! a function, the *new* items are the keys that are new or have another result.
//!
//! Sound because a part is left out only where the earlier evaluation has reached it, with the same values for all that
//! it reads, and found the truth that is wanted. Any part that is not understood is kept as it is.

use tlcrs_model::Binding;
use tlcrs_value::deeper;

use crate::build::Builder;
use crate::expr::{Binary, Binder, Bound, Expr, Input, List, Name, Node, Op, Pattern, Position, Unary};
use crate::native::Arithmetic;
use crate::reads::{self, Inputs};

/// The most nodes that are looked at. A definition is looked at once for each of its uses.
const MOST_NODES: usize = 20_000;

/// A formula that implies an invariant, if that held before a step which changed only one of its variables.
pub struct Increment<'p> {
    /// The formula. If it is false or fails, that says nothing.
    pub expr: Expr<'p>,
    /// The name under which it takes the set of new items.
    pub new: Name<'p>,
    /// Whether it also takes every entry that the variable had before the step to be as it was.
    pub needs_old_entries: bool,
}

impl<'p> Increment<'p> {
    /// That of a pure invariant for one variable, unless it has no loop over that.
    pub fn of(build: &Builder<'p>, invariant: Expr<'p>, variable: u32) -> Option<Self> {
        let (new, keys) = (build.name("new"), Vec::new());
        let mut deriver = Deriver { build, variable, new, keys, needs_old_entries: false, nodes: 0 };
        let expr = deriver.derive(invariant, true);
        let needs_old_entries = deriver.needs_old_entries;
        expr.reads.inputs.contains(&Input::Name(new)).then_some(Self { expr, new, needs_old_entries })
    }
}

struct Deriver<'b, 'p> {
    build: &'b Builder<'p>,
    variable: u32,
    new: Name<'p>,
    /// The names in scope that stand for items of the variable which are not new.
    keys: Vec<Name<'p>>,
    needs_old_entries: bool,
    nodes: usize,
}

impl<'p> Deriver<'_, 'p> {
    /// For an expression that had this truth before the step, one that has it only if the expression still does.
    fn derive(&mut self, expr: Expr<'p>, truth: bool) -> Expr<'p> {
        let build = self.build;
        if self.is_stable(expr) {
            return build.truth(truth, expr.origin);
        }
        let derived = deeper(|| match expr.op {
            _ if self.nodes > MOST_NODES => None,
            Op::Memo(body) => Some(self.derive(body, truth)),
            Op::Let(defs, body) => Some(build.node(Op::Let(defs, self.derive(body, truth)), expr.origin)),
            Op::Unary(Unary::Not, a) => Some(build.node(Op::Unary(Unary::Not, self.derive(a, !truth)), expr.origin)),
            Op::Implies(a, b) if truth && self.is_stable(a) => {
                Some(build.node(Op::Implies(a, self.derive(b, true)), expr.origin))
            }
            Op::And(items) => self.junction(true, items, truth, expr),
            Op::Or(items) => self.junction(false, items, truth, expr),
            Op::Bind(binder) if binder.form == if truth { Binding::ForAll } else { Binding::Exists } => {
                self.quantifier(binder, truth, expr)
            }
            _ => None,
        });
        derived.filter(|derived| derived.reads.inputs.contains(&Input::Name(self.new))).unwrap_or(expr)
    }

    fn junction(&mut self, all: bool, items: &[Expr<'p>], truth: bool, whole: Expr<'p>) -> Option<Expr<'p>> {
        let (&last, earlier) = items.split_last()?;
        let derived = match all == truth {
            true => items.iter().map(|item| self.derive(item, truth)).collect(),
            // If none of the earlier ones decides it, the last one did.
            false if earlier.iter().all(|item| self.is_stable(item)) => [earlier, &[self.derive(last, truth)]].concat(),
            false => return None,
        };
        Some(self.build.junction(all, &derived, whole.origin, Position::Value))
    }

    /// One loop for each bound that goes through the variable, with only the new items there, and one for the rest.
    fn quantifier(&mut self, binder: &Binder<'p>, truth: bool, whole: Expr<'p>) -> Option<Expr<'p>> {
        let (build, in_scope, mut parts, mut keys) = (self.build, self.keys.len(), Vec::new(), Vec::new());
        let with = |bounds, body| build.node(Op::Bind(build.alloc(Binder { bounds, body, ..*binder })), whole.origin);
        for (at, bound) in binder.bounds.iter().enumerate() {
            if let Some(domain) = self.new_part(bound.domain) {
                let mut bounds = binder.bounds.to_vec();
                bounds[at] = Bound { domain, filter: None, ..*bound };
                parts.push(with(build.slice(&bounds), binder.body));
                keys.extend(if let Pattern::Name(name) = bound.pattern { Some(name) } else { None });
            } else if !self.is_stable(bound.domain) {
                return None;
            }
        }
        self.keys.extend(keys);
        let rest = self.derive(binder.body, truth);
        self.keys.truncate(in_scope);
        if std::ptr::eq(rest, binder.body) {
            return None;
        }
        if rest.constant().is_none() {
            let unfiltered = Vec::from_iter(binder.bounds.iter().map(|bound| Bound { filter: None, ..*bound }));
            parts.push(with(build.slice(&unfiltered), rest));
        }
        Some(build.junction(truth, &parts, whole.origin, Position::Value))
    }

    /// The new items of `x`, `DOMAIN x` or `low..Len(x)`.
    fn new_part(&mut self, domain: Expr<'p>) -> Option<Expr<'p>> {
        let (variable, new) = (self.variable, self.build.node(Op::Local(self.new), domain.origin));
        let is_own = |expr: Expr<'p>| matches!(expr.meaning().op, Op::Var(own) if own == variable);
        match domain.meaning().op {
            Op::Unary(Unary::Domain, function) if is_own(function) => Some(new),
            Op::Binary(Binary::Arithmetic(Arithmetic::Range), low, high)
                if high.meaning().native("Len").is_some_and(|operands| is_own(operands[0])) && self.is_stable(low) =>
            {
                Some(self.build.node(Op::Binary(Binary::Intersection, new, domain), domain.origin))
            }
            _ => is_own(domain).then_some(new),
        }
    }

    /// Whether an expression that had a value before the step has the same now.
    fn is_stable(&mut self, expr: Expr<'p>) -> bool {
        let needed_old_entries = self.needs_old_entries;
        let is_stable = self.reads_only_entries(expr);
        // What is evaluated again takes nothing for granted.
        self.needs_old_entries &= is_stable || needed_old_entries;
        is_stable
    }

    /// Whether it reads the variable only as `x[key]`. It notes if a key may be that of a new item.
    fn reads_only_entries(&mut self, expr: Expr<'p>) -> bool {
        self.nodes += 1;
        match expr.op {
            _ if !expr.reads.inputs.contains(&Input::Var(self.variable)) => true,
            _ if self.nodes > MOST_NODES => false,
            Op::Binary(Binary::Index, &Node { op: Op::Var(own), .. }, key) if own == self.variable => {
                self.needs_old_entries |= !matches!(key.op, Op::Local(name) if self.keys.contains(&name));
                deeper(|| self.reads_only_entries(key))
            }
            // It may have caught the error of a missing entry.
            Op::List(List::Native(native), _) if native.lazy => false,
            Op::Ref(def) => deeper(|| self.reads_only_entries(def.body)),
            op => {
                let mut inputs = Inputs::new();
                reads::direct(&op, &mut inputs);
                let mut all = !inputs.contains(&Input::Var(self.variable));
                op.for_each_child(|child| all = all && deeper(|| self.reads_only_entries(child)));
                all
            }
        }
    }
}
