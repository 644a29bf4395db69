//! Lowers every form of expression but names and calls.

use std::rc::Rc;

use ahash::AHashMap;
use tlcrs_model::{self as model, Binding, Builtin, Closing, ExprKind};
use tlcrs_value::{Form, Value, deeper};

use super::functions::Source;
use crate::expr::{Binary, Binder, Bound, Def, Expr, List, Op, Origin, Pattern, Refusal, Unary, Update};
use crate::scope::{Entries, Key, Meaning, Piece, Scope};

/// The lowering of one formula, or of the body of one function.
pub struct Lowering<'s, 'p> {
    pub(super) source: &'s Source<'p>,
    /// Whether the variables of instances are kept apart from their substitutes.
    pub(super) keeps_mapped: bool,
    /// The arguments and LET definitions that have been lowered, by the address of their scope. That
    /// scope is held, so that no other gets its address.
    pub(super) defs: AHashMap<(*const Scope<'p>, Key), (&'p Def<'p>, Rc<Scope<'p>>)>,
}

impl<'p> Lowering<'_, 'p> {
    /// A node of its own making.
    pub fn node(&self, op: Op<'p>, origin: Origin<'p>) -> Expr<'p> {
        self.source.build.node(op, origin)
    }

    /// A conjunction if `all`, or else a disjunction.
    pub fn junction(&self, all: bool, items: &[Expr<'p>], origin: Origin<'p>) -> Expr<'p> {
        let items = self.source.build.slice(items);
        self.node(if all { Op::And(items) } else { Op::Or(items) }, origin)
    }

    /// `subject' # subject`
    pub fn changed(&mut self, subject: &Piece<'p>) -> Expr<'p> {
        let unchanged = Op::Unchanged(self.lower(subject));
        self.node(Op::Unary(Unary::Not, self.node(unchanged, subject.origin())), subject.origin())
    }

    /// The expression of a piece.
    pub fn lower(&mut self, piece: &Piece<'p>) -> Expr<'p> {
        deeper(|| self.lower_kind(piece))
    }

    pub(super) fn lower_all(&mut self, whole: &Piece<'p>, parts: &'p [model::Expr]) -> &'p [Expr<'p>] {
        let parts: Vec<_> = parts.iter().map(|part| self.lower(&whole.part(part))).collect();
        self.source.build.slice(&parts)
    }

    fn lower_kind(&mut self, piece: &Piece<'p>) -> Expr<'p> {
        let Source { model, heap, build, .. } = self.source;
        let op = match &piece.expr.kind {
            ExprKind::Bool(truth) => Op::Const(Value::bool(*truth)),
            ExprKind::Int(n) => {
                Value::int(*n).map_or(Op::Fail(Refusal::Unsupported, "This number needs more than 60 bits."), Op::Const)
            }
            ExprKind::Str(text) => Op::Const(heap.string(text)),
            ExprKind::ModelValue(name) => Op::Const(heap.model_value(name)),
            ExprKind::Variable(variable) => Op::Var(variable.0),
            ExprKind::Mapped(_, substitute) if !self.keeps_mapped => return self.lower(&piece.part(substitute)),
            ExprKind::Mapped(variable, substitute) => {
                let (cell, instance) =
                    (model.variables.len() as u32 + variable.0, model.mapped[variable.index()].instance);
                Op::Mapped(cell, instance, self.lower(&piece.part(substitute)))
            }
            ExprKind::Local(local) => self.named(Key::Local(*local), piece),
            ExprKind::Apply(operator, args) => self.apply(*operator, args, piece),
            ExprKind::Operator(operator) => self.operator(*operator, piece),
            ExprKind::Lambda(def) => self.closure(*def, piece),
            ExprKind::Builtin(builtin, args) => self.builtin(*builtin, args, piece),
            ExprKind::Let(defs, body) => return self.let_in(defs, &piece.let_body(defs, body)),
            ExprKind::Case(arms, other) => {
                let mut lower = |part| self.lower(&piece.part(part));
                let arms: Vec<_> = arms.iter().map(|(guard, result)| (lower(guard), lower(result))).collect();
                Op::Case(build.slice(&arms), other.as_deref().map(lower))
            }
            ExprKind::Bind(..) => self.binder(piece, false).map_or(unbounded(), Op::Bind),
            ExprKind::Record(fields) => self.record(List::Function, fields, piece),
            ExprKind::RecordSet(fields) => self.record(List::Product, fields, piece),
            ExprKind::Except(function, updates) => {
                let function = self.lower(&piece.part(function));
                let updates: Vec<_> = updates.iter().map(|update| self.update(update, piece)).collect();
                Op::Except(function, build.slice(&updates))
            }
            ExprKind::Closed(closing, instance, args) => match (closing, self.lower_all(piece, args)) {
                (Closing::Enabled, &[action]) => Op::Enabled(*instance, action),
                (Closing::Compose, &[first, second]) => Op::Compose(*instance, first, second),
                _ => temporal(),
            },
            ExprKind::Unsupported(what) => {
                Op::Fail(Refusal::Unsupported, build.text(&format!("A model checker cannot evaluate {what}.")))
            }
        };
        self.node(op, piece.origin())
    }

    fn let_in(&mut self, defs: &[model::DefId], body: &Piece<'p>) -> Expr<'p> {
        let (lowered, scope) = (self.lower(body), body.env.as_ref().map_or(std::ptr::null(), Rc::as_ptr));
        let own = defs.iter().filter_map(|&def| self.defs.remove(&(scope, Key::Def(def))));
        let own: ahash::AHashSet<_> = own.map(|(def, _)| def.name.id).collect();
        self.source.build.let_in(|def| own.contains(&def.name.id), lowered)
    }

    fn builtin(&mut self, builtin: Builtin, args: &'p [model::Expr], piece: &Piece<'p>) -> Op<'p> {
        use Builtin::*;
        let Source { heap, build, .. } = self.source;
        let node = |op| build.node(op, piece.origin());
        let operands = match (builtin, args) {
            (Index, [function, key]) => return self.index(&piece.part(function), &piece.part(key), piece),
            (Always | Eventually | LeadsTo | WhilePlus, _) => return temporal(),
            (ChangingStep, [action, subscript]) => {
                &[self.lower(&piece.part(action)), self.changed(&piece.part(subscript))]
            }
            // A filter that is only asked about one element is not listed.
            (In | NotIn, [element, filter]) if matches!(filter.kind, ExprKind::Bind(Binding::Filter, ..)) => {
                let (element, filter) = (self.lower(&piece.part(element)), piece.part(filter));
                &[element, build.node(self.binder(&filter, true).map_or(unbounded(), Op::Bind), filter.origin())]
            }
            _ => self.lower_all(piece, args),
        };
        let constant = |value: Option<_>| Op::Const(value.expect("it holds no closure"));
        match (builtin, operands) {
            (And | ChangingStep, _) => Op::And(build.slice(operands)),
            (Or, _) => Op::Or(build.slice(operands)),
            (StepOrStutter, &[action, subscript]) => Op::Or(build.slice(&[action, node(Op::Unchanged(subscript))])),
            (Implies, &[a, b]) => Op::Implies(a, b),
            (If, &[a, b, c]) => Op::If(a, b, c),
            (Prime, &[a]) => Op::Prime(a),
            (Unchanged, &[a]) => Op::Unchanged(a),
            (Not, &[a]) => Op::Unary(Unary::Not, a),
            (BigUnion, &[a]) => Op::Unary(Unary::BigUnion, a),
            (Domain, &[a]) => Op::Unary(Unary::Domain, a),
            (PowerSet, &[a]) => Op::Unary(Unary::PowerSet, a),
            (NotEqual, &[a, b]) => Op::Unary(Unary::Not, node(Op::Binary(Binary::Equal, a, b))),
            (NotIn, &[a, b]) => Op::Unary(Unary::Not, node(Op::Binary(Binary::In, a, b))),
            (Equivalent, &[a, b]) => Op::Binary(Binary::Equivalent, a, b),
            (Equal, &[a, b]) => Op::Binary(Binary::Equal, a, b),
            (In, &[a, b]) => Op::Binary(Binary::In, a, b),
            (SubsetEq, &[a, b]) => Op::Binary(Binary::SubsetEq, a, b),
            (Union, &[a, b]) => Op::Binary(Binary::Union, a, b),
            (Intersection, &[a, b]) => Op::Binary(Binary::Intersection, a, b),
            (Difference, &[a, b]) => Op::Binary(Binary::Difference, a, b),
            (FunctionSet, &[a, b]) => Op::Binary(Binary::Functions, a, b),
            (Product, _) => Op::List(List::Product(None), build.slice(operands)),
            (Set, _) => Op::List(List::Set, build.slice(operands)),
            (Tuple, _) => Op::List(List::Function(None), build.slice(operands)),
            (Strings, _) => constant(heap.with_arena(|arena, _| heap.intern(arena.symbolic(Form::Strings, &[])))),
            (Booleans, _) => {
                constant(heap.with_arena(|arena, _| heap.intern(arena.sorted_set(&[false, true].map(Value::bool)))))
            }
            _ => unreachable!("{builtin:?} has another number of operands"),
        }
    }

    /// The fields are evaluated in the order of their names.
    pub(super) fn record(
        &mut self,
        kind: fn(Option<Value<'p>>) -> List<'p>,
        fields: &'p [(String, model::Expr)],
        piece: &Piece<'p>,
    ) -> Op<'p> {
        let heap = self.source.heap;
        let mut fields: Vec<_> = fields.iter().map(|(name, value)| (heap.string(name), value)).collect();
        fields.sort_by(|a, b| a.0.compare(b.0).unwrap_or_else(|_| unreachable!("strings are comparable")));
        let names = heap.with_arena(|arena, own| {
            let names: Vec<_> = fields.iter().filter_map(|field| own.own(field.0)).collect();
            heap.intern(arena.sorted_set(&names))
        });
        let values: Vec<_> = fields.iter().map(|field| self.lower(&piece.part(field.1))).collect();
        Op::List(kind(names), self.source.build.slice(&values))
    }

    fn update(&mut self, update: &'p model::Update, piece: &Piece<'p>) -> Update<'p> {
        let (path, old) = (self.lower_all(piece, &update.path), self.source.build.name("@"));
        let entries = vec![(Key::Local(update.old), Meaning::Lowered(Op::Local(old)))];
        Update { path, old, value: self.lower(&piece.part_with(&update.value, entries)) }
    }

    /// The binder that a piece is, unless one of its variables has no set.
    pub(super) fn binder(&mut self, piece: &Piece<'p>, lazy: bool) -> Option<&'p Binder<'p>> {
        let ExprKind::Bind(form, bounds, body) = &piece.expr.kind else {
            unreachable!("the piece binds variables");
        };
        let (build, mut entries) = (&self.source.build, Entries::new());
        let mut bound = |bound: &'p model::Bound| {
            let domain = self.lower(&piece.part(bound.domain.as_ref()?));
            Some(Bound { pattern: self.pattern(&bound.pattern, &mut entries), domain, filter: None })
        };
        let mut bounds: Vec<_> = bounds.iter().map(&mut bound).collect::<Option<_>>()?;
        let has_several = *form == Binding::Function && bounds.len() > 1;
        if has_several {
            let (patterns, sets): (Vec<_>, Vec<_>) = bounds.iter().map(|bound| (bound.pattern, bound.domain)).unzip();
            let domain = build.node(Op::List(List::Product(None), build.slice(&sets)), piece.origin());
            bounds = vec![Bound { pattern: Pattern::Tuple(build.slice(&patterns)), domain, filter: None }];
        }
        let body = self.lower(&piece.part_with(body, entries));
        Some(build.alloc(Binder {
            form: *form,
            bounds: build.slice(&bounds),
            body,
            lazy,
            has_several,
            recurses: false,
        }))
    }

    fn pattern(&self, pattern: &model::Pattern, entries: &mut Entries<'p>) -> Pattern<'p> {
        let mut bind = |&local: &model::LocalId| {
            let name = self.source.build.name(&self.source.model.locals[local.index()].name);
            entries.push((Key::Local(local), Meaning::Lowered(Op::Local(name))));
            Pattern::Name(name)
        };
        match pattern {
            model::Pattern::Name(local) => bind(local),
            model::Pattern::Tuple(locals) => {
                Pattern::Tuple(self.source.build.slice(&Vec::from_iter(locals.iter().map(bind))))
            }
        }
    }
}

pub(super) fn unbounded<'p>() -> Op<'p> {
    let message = "This variable has no bound, so there is no set to go through. \
                   Write `x \\in S`, or give the definition a model value in the config.";
    Op::Fail(Refusal::Ordinary, message)
}

fn temporal<'p>() -> Op<'p> {
    Op::Fail(Refusal::Ordinary, "A temporal formula has no value in a state or on a step.")
}
