//! Turns one term into an expression, with fresh locals and nested definitions.

use super::Instantiator;
use super::context::Site;
use crate::program::{BinderId, ImportId, OpId};
use crate::term::{Callee, Form, Group, Quantifier, TEMPORAL_QUANTIFIER, Term};
use crate::{
    Binding, Body, Bound, Builtin, Class, Def, DefId, Diagnostic, Expr, ExprKind, Local, LocalId, Operator, Pattern,
    Span, Update, deep,
};
use ahash::AHashMap;
use std::hash::Hash;
use std::ops::Range;

/// The integers that a value can hold.
const INTEGERS: Range<i64> = -(1 << 59)..1 << 59;

impl Instantiator<'_> {
    pub(super) fn expr(&mut self, term: &Term, site: &Site) -> Expr {
        let term = term.unlabelled();
        let kind = match self.count_expression(term.span) {
            true => deep(|| self.kind(term, site)),
            false => ExprKind::Unsupported(String::new()),
        };
        Expr { kind, span: term.span }
    }

    fn exprs(&mut self, terms: &[Term], site: &Site) -> Vec<Expr> {
        terms.iter().map(|term| self.expr(term, site)).collect()
    }

    fn kind(&mut self, term: &Term, site: &Site) -> ExprKind {
        let (args, span) = (&term.args[..], term.span);
        let unsupported = |what: &str| ExprKind::Unsupported(what.to_owned());
        match &term.form {
            Form::Bool(truth) => ExprKind::Bool(*truth),
            Form::Int(number) if INTEGERS.contains(number) => ExprKind::Int(*number),
            Form::Int(_) | Form::HugeInt => self.huge_integer(span),
            Form::Str(text) => ExprKind::Str(text.clone()),
            Form::ModelValue(name) => ExprKind::ModelValue(name.clone()),
            Form::Call(callee) => {
                let args = self.exprs(args, site);
                self.call(site.clone(), callee, args, span)
            }
            Form::Pass(callee) => self.pass(callee, site, span),
            Form::Lambda(op) => {
                let def = self.reserve(site.context, *op);
                self.fill(def, *op, site);
                ExprKind::Lambda(def)
            }
            Form::Builtin(builtin) => ExprKind::Builtin(*builtin, self.exprs(args, site)),
            Form::Chain(builtin) => flattened(*builtin, self.exprs(args, site)),
            Form::Closed(closing) => {
                ExprKind::Closed(*closing, self.contexts[site.context].closes, self.exprs(args, site))
            }
            Form::Let(ops, imports) => self.let_in(ops, imports, &args[0], site),
            Form::Case => case(self.exprs(args, site)),
            Form::Bind(Quantifier::Plain(binding), groups) => self.bind(*binding, groups, args, site),
            Form::Bind(Quantifier::Temporal, _) => unsupported(TEMPORAL_QUANTIFIER),
            Form::Record(names) => ExprKind::Record(self.fields(names, args, site)),
            Form::RecordSet(names) => ExprKind::RecordSet(self.fields(names, args, site)),
            Form::Except(shapes) => self.except(shapes, args, site),
            Form::AssumeProve { .. } => unsupported("ASSUME ... PROVE"),
            Form::Decimal => unsupported("a decimal number"),
            Form::Invalid => unsupported("a name from a proof library"),
            Form::Label(..) => unreachable!("labels have been skipped"),
        }
    }

    fn huge_integer(&mut self, span: Span) -> ExprKind {
        let (least, greatest) = (INTEGERS.start, INTEGERS.end - 1);
        let error = Diagnostic::new(Class::Unsupported, span, "this number is too large");
        self.errors.push(error.hint(format!("integers run from {least} to {greatest}")));
        ExprKind::Int(0)
    }

    fn fields(&mut self, names: &[String], values: &[Term], site: &Site) -> Vec<(String, Expr)> {
        names.iter().cloned().zip(self.exprs(values, site)).collect()
    }

    pub(super) fn fresh(&mut self, binder: BinderId) -> LocalId {
        let binder = &self.program[binder];
        self.model.locals.push(Local { name: binder.name.clone(), arity: binder.arity });
        LocalId(self.model.locals.len() as u32 - 1)
    }

    /// A parameter, as an argument to hand on.
    pub(super) fn forward(&self, param: LocalId, span: Span) -> Expr {
        let kind = match self.model.locals[param.index()].arity {
            0 => ExprKind::Local(param),
            _ => ExprKind::Operator(Operator::Param(param)),
        };
        Expr { kind, span }
    }

    /// Runs `inside` with fresh locals for these binders.
    pub(super) fn binding<T>(
        &mut self,
        binders: &[BinderId],
        inside: impl FnOnce(&mut Self) -> T,
    ) -> (Vec<LocalId>, T) {
        let locals: Vec<_> = binders.iter().map(|&binder| self.fresh(binder)).collect();
        let hidden = shadow(&mut self.locals, binders, &locals);
        let result = inside(self);
        self.locals.extend(hidden);
        (locals, result)
    }

    fn bind(&mut self, binding: Binding, groups: &[Group], args: &[Term], site: &Site) -> ExprKind {
        let (body, domains) = args.split_last().expect("a binding has a body");
        let binders: Vec<_> = groups.iter().flat_map(|group| &group.binders).copied().collect();
        let (locals, body) = self.binding(&binders, |this| this.expr(body, site));
        let mut locals = locals.into_iter();
        let mut bounds = Vec::new();
        for (position, group) in groups.iter().enumerate() {
            let own = locals.by_ref().take(group.binders.len());
            let patterns = match group.tuple {
                true => vec![Pattern::Tuple(own.collect())],
                false => own.map(Pattern::Name).collect(),
            };
            bounds.extend(
                patterns.into_iter().map(|pattern| Bound {
                    pattern,
                    domain: domains.get(position).map(|domain| self.expr(domain, site)),
                }),
            );
        }
        ExprKind::Bind(binding, bounds, Box::new(body))
    }

    fn except(&mut self, shapes: &[(usize, BinderId)], args: &[Term], site: &Site) -> ExprKind {
        let function = self.expr(&args[0], site);
        let mut rest = &args[1..];
        let update = |&(length, old): &(usize, BinderId)| {
            let path = self.exprs(&rest[..length], site);
            let (old, value) = self.binding(&[old], |this| this.expr(&rest[length], site));
            rest = &rest[length + 1..];
            Update { path, old: old[0], value }
        };
        ExprKind::Except(Box::new(function), shapes.iter().map(update).collect())
    }

    fn let_in(&mut self, ops: &[OpId], imports: &[ImportId], body: &Term, site: &Site) -> ExprKind {
        let mut defs: Vec<_> = ops.iter().map(|&op| self.reserve(site.context, op)).collect();
        let contexts: Vec<_> = imports.iter().map(|&i| self.contexts.add(self.program, site.context, i)).collect();
        let hidden_defs = shadow(&mut self.nested, ops, &defs);
        let hidden_contexts = shadow(&mut self.nested_contexts, imports, &contexts);
        defs.iter().zip(ops).for_each(|(&def, &op)| self.fill(def, op, site));
        let body = self.expr(body, site);
        self.nested.extend(hidden_defs);
        self.nested_contexts.extend(hidden_contexts);
        contexts.into_iter().for_each(|context| defs.append(&mut self.contexts[context].hosted));
        ExprKind::Let(defs, Box::new(body))
    }

    /// An operator as an argument. One that needs its instances' arguments becomes a LAMBDA.
    fn pass(&mut self, callee: &Callee, site: &Site, span: Span) -> ExprKind {
        let op = match callee {
            Callee::Local(binder) => {
                return ExprKind::Operator(Operator::Param(self.locals[binder]));
            }
            Callee::Op(_, op) => *op,
        };
        let params: Vec<_> = self.program[op].params.iter().map(|&param| self.fresh(param)).collect();
        let args = params.iter().map(|&param| self.forward(param, span)).collect();
        match self.call(site.clone(), callee, args, span) {
            ExprKind::Apply(operator, args) if args.len() == params.len() => ExprKind::Operator(operator),
            kind => ExprKind::Lambda(self.wrapper(op, params, Expr { kind, span }, site)),
        }
    }

    fn wrapper(&mut self, op: OpId, params: Vec<LocalId>, body: Expr, site: &Site) -> DefId {
        let id = self.reserve(site.context, op);
        let def: &mut Def = &mut self.model.defs[id.index()];
        def.name = "LAMBDA".to_owned();
        def.span = body.span;
        def.params = params;
        def.body = Body::Expr(body);
        def.nested = true;
        id
    }
}

/// Maps keys to values, and gives back the entries that this hides.
fn shadow<K: Copy + Eq + Hash, V: Copy>(map: &mut AHashMap<K, V>, keys: &[K], values: &[V]) -> Vec<(K, V)> {
    let pairs = keys.iter().zip(values);
    pairs.filter_map(|(&key, &value)| Some((key, map.insert(key, value)?))).collect()
}

/// `(a /\ b) /\ c` is one list of three.
fn flattened(builtin: Builtin, mut operands: Vec<Expr>) -> ExprKind {
    if let ExprKind::Builtin(first, inner) = &mut operands[0].kind
        && *first == builtin
    {
        let inner = std::mem::take(inner);
        operands.splice(..1, inner);
    }
    ExprKind::Builtin(builtin, operands)
}

fn case(mut operands: Vec<Expr>) -> ExprKind {
    let other = (operands.len() % 2 == 1).then(|| operands.pop()).flatten();
    let mut operands = operands.into_iter();
    let arms = std::iter::from_fn(|| operands.next().zip(operands.next()));
    ExprKind::Case(arms.collect(), other.map(Box::new))
}
