//! Expressions.

use super::{Resolver, bullets, invalid, semantic};
use crate::program::{Binder, Symbol};
use crate::term::{Callee, Form, Group, Quantifier, Term};
use crate::{Binding, Builtin, Closing, Span, deep};
use ahash::AHashSet;
use std::slice::from_ref;
use tlcrs_syntax::ast::{self, ExprKind, Ident, JunctionKind, Subscripted, UpdateStep};

/// How deep a chain of infix operators may make an expression. Dropping one takes stack.
const MAX_HEIGHT: usize = 10_000;

impl Resolver {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Term {
        self.diagnostics.extend(bullets::misaligned(expr, &self.loader.map));
        deep(|| self.dispatch(expr))
    }

    fn dispatch(&mut self, expr: &ast::Expr) -> Term {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number(number) => Term::leaf(Form::Int(*number), span),
            ExprKind::HugeNumber(_) => Term::leaf(Form::HugeInt, span),
            ExprKind::Decimal(_) => Term::leaf(Form::Decimal, span),
            ExprKind::String(text) => Term::leaf(Form::Str(text.clone()), span),
            ExprKind::Name(call) => self.application(call, &[], span),
            ExprKind::Path(call, selectors) => self.application(call, selectors, span),
            ExprKind::At => self.old_value(span),
            ExprKind::Paren(inner) => self.expr(inner),
            ExprKind::Prefix(name, operand) | ExprKind::Postfix(operand, name) => {
                let operand = self.expr(operand);
                self.operation(name, vec![operand], span)
            }
            ExprKind::Infix(first, rest) => self.infix(first, rest),
            ExprKind::Junction(junction) => self.form(junction_form(junction), &junction.items, span),
            ExprKind::Product(factors) => self.builtin(Builtin::Product, factors, span),
            ExprKind::Quantified(quantifier, bounds, body) => {
                self.binding(quantifier_of(*quantifier), bounds, body, span)
            }
            ExprKind::Choose(bound, body) => self.binding(Binding::Choose, from_ref(bound), body, span),
            ExprKind::SetFilter(bound, body) => self.binding(Binding::Filter, from_ref(bound), body, span),
            ExprKind::SetMap(body, bounds) => self.binding(Binding::Map, bounds, body, span),
            ExprKind::Function(bounds, body) => self.binding(Binding::Function, bounds, body, span),
            ExprKind::If(test, then, other) => self.builtin(Builtin::If, [&**test, then, other], span),
            ExprKind::Case(arms, other) => {
                let arms = arms.iter().flat_map(|(guard, result)| [guard, result]);
                self.form(Form::Case, arms.chain(other.as_deref()), span)
            }
            ExprKind::Let(units, body) => self.let_in(units, body, span),
            ExprKind::Lambda(..) => {
                self.error(span, "a LAMBDA can only be passed for a parameter that takes arguments");
                invalid(span)
            }
            ExprKind::Label(name, params, body) => self.label(name, params, body, span),
            ExprKind::Set(items) => self.builtin(Builtin::Set, items, span),
            ExprKind::Tuple(items) => self.builtin(Builtin::Tuple, items, span),
            ExprKind::FunctionSet(from, to) if self.reports_short_arrow(from, to) => invalid(span),
            ExprKind::FunctionSet(from, to) => self.builtin(Builtin::FunctionSet, [&**from, to], span),
            ExprKind::Apply(function, args) => {
                let function = self.expr(function);
                self.check_index_count(&function, args.len(), span);
                Term::builtin(Builtin::Index, vec![function, self.index(args)], span)
            }
            ExprKind::Field(record, name) => Term::builtin(Builtin::Index, vec![self.expr(record), field(name)], span),
            ExprKind::Record(fields) => self.record(Form::Record, fields, span),
            ExprKind::RecordSet(fields) => self.record(Form::RecordSet, fields, span),
            ExprKind::Except(function, updates) => self.except(function, updates, span),
            ExprKind::Subscripted { kind, action, subscript } => {
                self.form(subscripted_form(*kind), [&**action, subscript], span)
            }
        }
    }

    fn form<'t>(&mut self, form: Form, args: impl IntoIterator<Item = &'t ast::Expr>, span: Span) -> Term {
        Term::new(form, args.into_iter().map(|arg| self.expr(arg)).collect(), span)
    }

    fn builtin<'t>(&mut self, builtin: Builtin, args: impl IntoIterator<Item = &'t ast::Expr>, span: Span) -> Term {
        self.form(Form::Builtin(builtin), args, span)
    }

    fn infix(&mut self, first: &ast::Expr, rest: &[(Ident, ast::Expr)]) -> Term {
        let mut left = self.expr(first);
        for (name, right) in rest {
            let span = first.span.to(right.span);
            if left.height >= MAX_HEIGHT {
                let message = format!("this chain of operators is more than {MAX_HEIGHT} deep");
                let hint = "group its operands with parentheses".to_owned();
                self.report(semantic(name.span, message).hint(hint));
                return invalid(span);
            }
            let operands = vec![left, self.expr(right)];
            left = self.operation(name, operands, span);
        }
        left
    }

    /// What stands between the brackets of `f[a]` or `f[a, b]`.
    fn index(&mut self, args: &[ast::Expr]) -> Term {
        match args {
            [only] => self.expr(only),
            _ => self.builtin(Builtin::Tuple, args, args[0].span.to(args[args.len() - 1].span)),
        }
    }

    fn binding(
        &mut self,
        quantifier: impl Into<Quantifier>,
        bounds: &[ast::Bound],
        body: &ast::Expr,
        span: Span,
    ) -> Term {
        let mut args = self.domains(bounds);
        self.scoped(|this| {
            let groups = this.groups(bounds);
            args.push(this.expr(body));
            Term::new(Form::Bind(quantifier.into(), groups), args, span)
        })
    }

    pub(super) fn domains(&mut self, bounds: &[ast::Bound]) -> Vec<Term> {
        bounds.iter().flat_map(|bound| &bound.set).map(|set| self.expr(set)).collect()
    }

    /// Brings the bound names into scope.
    pub(super) fn groups(&mut self, bounds: &[ast::Bound]) -> Vec<Group> {
        let group = |bound: &ast::Bound| {
            let binders: Vec<_> = bound.names.iter().map(|name| self.bind(name, 0, false)).collect();
            self.scope.labels.bound.extend(&binders);
            Group { binders, tuple: bound.tuple }
        };
        bounds.iter().map(group).collect()
    }

    fn record(&mut self, form: fn(Vec<String>) -> Form, fields: &[(Ident, ast::Expr)], span: Span) -> Term {
        let mut seen = AHashSet::new();
        for (name, _) in fields.iter().filter(|(name, _)| !seen.insert(&name.text)) {
            self.error(name.span, format!("the field `{}` is given twice", name.text));
        }
        let names = fields.iter().map(|(name, _)| name.text.clone()).collect();
        self.form(form(names), fields.iter().map(|(_, value)| value), span)
    }

    fn except(&mut self, function: &ast::Expr, updates: &[ast::Update], span: Span) -> Term {
        let mut args = vec![self.expr(function)];
        let mut shapes = Vec::new();
        for update in updates {
            args.extend(update.path.iter().map(|step| match step {
                UpdateStep::Index(index) => self.index(index),
                UpdateStep::Field(name) => field(name),
            }));
            let old = self.program.add_binder(Binder { name: "@".to_owned(), arity: 0, is_param: false });
            let outer = self.scope.old.replace(old);
            args.push(self.expr(&update.value));
            self.scope.old = outer;
            shapes.push((update.path.len(), old));
        }
        Term::new(Form::Except(shapes), args, span)
    }

    fn old_value(&mut self, span: Span) -> Term {
        let Some(old) = self.scope.old else {
            self.error(span, "`@` has a meaning only in the new value of an EXCEPT");
            return invalid(span);
        };
        Term::leaf(Form::Call(Callee::Local(old)), span)
    }

    /// A label's parameters are the variables bound since the nearest label or definition.
    fn label(&mut self, name: &Ident, params: &[Ident], body: &ast::Expr, span: Span) -> Term {
        if !self.scope.labels.names.insert(name.text.clone()) {
            self.error(name.span, format!("the label `{}` is used twice", name.text));
        }
        params.iter().for_each(|param| self.note_use(param));
        let binder = |param: &Ident| match self.lookup(&param.text)?.symbol {
            Symbol::Callee(Callee::Local(binder)) => Some(binder),
            _ => None,
        };
        let mut binders: Vec<_> = params.iter().filter_map(binder).collect();
        let bound = &self.scope.labels.bound;
        if params.len() != bound.len() || !bound.iter().all(|b| binders.contains(b)) {
            binders = bound.clone();
            let names: Vec<_> = bound.iter().map(|&b| self.program[b].name.as_str()).collect();
            let list = if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
            let message = "a label's parameters must be the variables that are bound around it";
            self.report(semantic(name.span, message).hint(format!("write `{}{list} ::`", name.text)));
        }
        let body = self.with_own_labels(|this| this.expr(body));
        Term::new(Form::Label(name.text.clone(), binders), vec![body], span)
    }
}

impl From<Binding> for Quantifier {
    fn from(binding: Binding) -> Self {
        Self::Plain(binding)
    }
}

fn field(name: &Ident) -> Term {
    Term::leaf(Form::Str(name.text.clone()), name.span)
}

fn junction_form(junction: &ast::Junction) -> Form {
    let builtin = match junction.kind {
        JunctionKind::And => Builtin::And,
        JunctionKind::Or => Builtin::Or,
    };
    if junction.bulleted { Form::Builtin(builtin) } else { Form::Chain(builtin) }
}

fn quantifier_of(quantifier: ast::Quantifier) -> Quantifier {
    match quantifier {
        ast::Quantifier::Forall => Binding::ForAll.into(),
        ast::Quantifier::Exists => Binding::Exists.into(),
        ast::Quantifier::TemporalForall | ast::Quantifier::TemporalExists => Quantifier::Temporal,
    }
}

fn subscripted_form(kind: Subscripted) -> Form {
    match kind {
        Subscripted::Square => Form::Builtin(Builtin::StepOrStutter),
        Subscripted::Angle => Form::Builtin(Builtin::ChangingStep),
        Subscripted::WeakFairness => Form::Closed(Closing::WeakFairness),
        Subscripted::StrongFairness => Form::Closed(Closing::StrongFairness),
    }
}
