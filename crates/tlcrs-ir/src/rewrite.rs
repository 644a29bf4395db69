//! What all passes share: going through an expression, and building again only what has changed.

use ahash::AHashMap;
use smallvec::SmallVec;
use tlcrs_value::deeper;

use crate::build::Builder;
use crate::expr::{Binder, Bound, Def, Expr, Name, Op, Origin, Pattern, Position, Update};

/// A function from expressions to expressions that keeps every value, error and branch.
pub(crate) trait Pass<'p>: Sized {
    /// What becomes of an expression. [`Rewriter::children`] goes on to its operands.
    fn visit(rewriter: &mut Rewriter<'_, 'p, Self>, expr: Expr<'p>, position: Position) -> Expr<'p>;

    /// Tells apart two ways in which the pass can rewrite one definition.
    fn mode(&self) -> bool {
        false
    }

    /// Whether a definition with this body is to be written out at each use.
    fn writes_out(&self, _body: Expr<'p>) -> bool {
        false
    }

    /// What a binder's name becomes.
    fn rename(&mut self, _build: &Builder<'p>, name: Name<'p>) -> Name<'p> {
        name
    }

    /// What the origin of a node becomes, if it changes.
    fn relocate(&self, _origin: Origin<'p>) -> Option<Origin<'p>> {
        None
    }
}

type Variants<'p> = SmallVec<[(Position, bool, Variant<'p>); 1]>;

pub(crate) struct Rewriter<'b, 'p, P> {
    pub build: &'b Builder<'p>,
    pub pass: P,
    /// For each definition in scope, what its uses have become so far. It is rewritten on demand, once
    /// for each mode in which it is used, and once more if it is also walked as an action.
    variants: AHashMap<u32, Variants<'p>>,
    /// Whether an operand of the node in hand has changed.
    changed: bool,
}

#[derive(Clone, Copy)]
enum Variant<'p> {
    Shared(&'p Def<'p>),
    Written(Expr<'p>),
}

/// Runs a pass. Definitions whose LET is outside the expression stay as they are.
pub(crate) fn run<'p>(build: &Builder<'p>, pass: impl Pass<'p>, expr: Expr<'p>, position: Position) -> Expr<'p> {
    Rewriter { build, pass, variants: AHashMap::new(), changed: false }.rewrite(expr, position)
}

impl<'p, P: Pass<'p>> Rewriter<'_, 'p, P> {
    /// Applies the pass. What was a mere test stays one: `(x = 1)'` must not come to assign `x`.
    pub fn rewrite(&mut self, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let result = deeper(|| P::visit(self, expr, position));
        match expr.is_test(position) && !result.is_test(position) {
            true => self.build.node(Op::Test(result), result.origin),
            false => result,
        }
    }

    /// The expression with the pass applied to each operand.
    pub fn children(&mut self, expr: Expr<'p>, position: Position) -> Expr<'p> {
        match expr.op {
            Op::Let(defs, body) => return self.scope(expr, defs, body, position),
            Op::Ref(def) => return self.reference(expr, def, position),
            _ => {}
        }
        let outer = std::mem::replace(&mut self.changed, false);
        let op = self.operands(expr.op, position);
        match (std::mem::replace(&mut self.changed, outer), self.pass.relocate(expr.origin)) {
            (false, None) => expr,
            (_, origin) => self.build.node(op, origin.unwrap_or(expr.origin)),
        }
    }

    fn scope(&mut self, whole: Expr<'p>, defs: &'p [&'p Def<'p>], body: Expr<'p>, position: Position) -> Expr<'p> {
        self.variants.extend(defs.iter().map(|def| (def.name.id, SmallVec::new())));
        let result = self.rewrite(body, position);
        let variants = defs.iter().flat_map(|def| self.variants.remove(&def.name.id)).flatten();
        let made = variants.filter_map(|(.., used)| if let Variant::Shared(def) = used { Some(def) } else { None });
        let mut own: Vec<u32> = defs.iter().copied().chain(made).map(|def| def.name.id).collect();
        own.sort_unstable();
        match std::ptr::eq(result, body) {
            true => whole,
            false => self.build.let_in(|def| own.binary_search(&def.name.id).is_ok(), result),
        }
    }

    fn reference(&mut self, expr: Expr<'p>, def: &'p Def<'p>, position: Position) -> Expr<'p> {
        // Each variant is evaluated by itself, so two for the uses of `LET r == F(n - 1)` would make F exponential.
        let position = if position == Position::Value { Position::Any } else { position };
        let key = (if def.body.is_test(position) { Position::Value } else { position }, self.pass.mode());
        let Some(variants) = self.variants.get(&def.name.id) else {
            return expr;
        };
        let known = variants.iter().find(|variant| (variant.0, variant.1) == key).map(|variant| variant.2);
        let variant = known.unwrap_or_else(|| {
            let body = self.rewrite(def.body, key.0);
            let own = if std::ptr::eq(body, def.body) { def } else { self.build.def(def.name.text, body) };
            let variant = if self.pass.writes_out(body) { Variant::Written(body) } else { Variant::Shared(own) };
            self.variants.entry(def.name.id).or_default().push((key.0, key.1, variant));
            variant
        });
        match variant {
            Variant::Written(body) => body,
            Variant::Shared(own) if std::ptr::eq(own, def) => expr,
            Variant::Shared(own) => {
                self.build.node(Op::Ref(own), self.pass.relocate(expr.origin).unwrap_or(expr.origin))
            }
        }
    }

    fn operands(&mut self, op: Op<'p>, position: Position) -> Op<'p> {
        use Position::{Action, Any, Value};
        match op {
            Op::Const(_) | Op::Var(_) | Op::Next(_) | Op::Local(_) | Op::Param(_) => op,
            Op::Ref(_) | Op::Let(..) | Op::Fail(..) | Op::UnchangedVars(_) => op,
            Op::Mapped(cell, instance, a) => Op::Mapped(cell, instance, self.one(a, Value)),
            Op::Call(function, args) => Op::Call(function, self.all(args, Any)),
            Op::CallParam(name, args) => Op::CallParam(name, self.all(args, Any)),
            Op::Closure(function, captured) => Op::Closure(function, self.all(captured, Any)),
            Op::And(items) => Op::And(self.all(items, position)),
            Op::Or(items) => Op::Or(self.all(items, position)),
            Op::Implies(a, b) => Op::Implies(self.one(a, Value), self.one(b, position)),
            Op::If(a, b, c) => Op::If(self.one(a, Value), self.one(b, position), self.one(c, position)),
            Op::Case(arms, other) => {
                let arms: Vec<_> = arms.iter().map(|&(a, b)| (self.one(a, Value), self.one(b, position))).collect();
                Op::Case(self.build.slice(&arms), other.map(|other| self.one(other, position)))
            }
            Op::Unary(operator, a) => Op::Unary(operator, self.one(a, Value)),
            Op::Binary(operator, a, b) => Op::Binary(operator, self.one(a, Value), self.one(b, Value)),
            Op::List(operator, items) => Op::List(operator, self.all(items, Value)),
            Op::Except(function, updates) => {
                let function = self.one(function, Value);
                let updates: Vec<_> = updates.iter().map(|update| self.update(update)).collect();
                Op::Except(function, self.build.slice(&updates))
            }
            Op::Bind(binder) => Op::Bind(self.binder(binder, if binder.is_quantifier() { position } else { Value })),
            Op::ApplyAt(binder, key) => Op::ApplyAt(self.binder(binder, position), self.one(key, Value)),
            Op::Prime(a) => Op::Prime(self.one(a, Value)),
            Op::Unchanged(a) => Op::Unchanged(self.one(a, Value)),
            Op::Enabled(instance, a) => Op::Enabled(instance, self.one(a, Action)),
            Op::Compose(instance, a, b) => Op::Compose(instance, self.one(a, Action), self.one(b, Action)),
            Op::Test(a) => Op::Test(self.one(a, Value)),
            Op::Memo(a) => Op::Memo(self.one(a, position)),
        }
    }

    fn one(&mut self, expr: Expr<'p>, position: Position) -> Expr<'p> {
        let result = self.rewrite(expr, position);
        self.changed |= !std::ptr::eq(result, expr);
        result
    }

    fn all(&mut self, items: &'p [Expr<'p>], position: Position) -> &'p [Expr<'p>] {
        let results: SmallVec<[Expr<'p>; 8]> = items.iter().map(|item| self.one(item, position)).collect();
        if self.changed { self.build.slice(&results) } else { items }
    }

    fn update(&mut self, update: &Update<'p>) -> Update<'p> {
        let (path, old) = (self.all(update.path, Position::Value), self.pass.rename(self.build, update.old));
        Update { path, old, value: self.one(update.value, Position::Value) }
    }

    fn binder(&mut self, binder: &'p Binder<'p>, position: Position) -> &'p Binder<'p> {
        let mut bound = |bound: &Bound<'p>| Bound {
            domain: self.one(bound.domain, Position::Value),
            pattern: self.pattern(bound.pattern),
            ..*bound
        };
        let bounds: SmallVec<[Bound<'p>; 2]> = binder.bounds.iter().map(&mut bound).collect();
        let body = self.one(binder.body, position);
        if self.changed {
            self.build.alloc(Binder { bounds: self.build.slice(&bounds), body, ..*binder })
        } else {
            binder
        }
    }

    fn pattern(&mut self, pattern: Pattern<'p>) -> Pattern<'p> {
        match pattern {
            Pattern::Name(name) => Pattern::Name(self.pass.rename(self.build, name)),
            Pattern::Tuple(parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.pattern(part)).collect();
                Pattern::Tuple(self.build.slice(&parts))
            }
        }
    }
}
