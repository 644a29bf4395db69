//! Names, applied to arguments or passed as arguments.

use super::{Resolver, Unknown, invalid, language, semantic};
use crate::Span;
use crate::diagnostic::{arguments, did_you_mean};
use crate::program::{BinderId, ImportId, Kind, Meaning, OpId, Symbol};
use crate::term::{Callee, Form, Term};
use tlcrs_syntax::ast::{self, Call, ExprKind, Ident, Selector, SelectorKind};

/// What a name such as `I(a)!Op(b)!lab(c)` leads to.
pub(super) struct Target<'t> {
    pub form: Form,
    /// The parts of the name that can take arguments.
    pub parts: Vec<Part<'t>>,
    /// A definition made for this use alone, which a LET must hold.
    pub held: Option<OpId>,
}

pub(super) struct Part<'t> {
    pub name: &'t str,
    pub span: Span,
    /// The arity of each parameter.
    pub signature: Vec<usize>,
    pub args: &'t [ast::Expr],
}

impl<'t> Part<'t> {
    pub fn of(call: &'t Call, signature: Vec<usize>) -> Self {
        Self { name: &call.name.text, span: call.span, signature, args: &call.args }
    }
}

impl Target<'_> {
    fn apply(self, args: Vec<Term>, span: Span) -> Term {
        let call = Term::new(self.form, args, span);
        match self.held {
            Some(op) => Term::new(Form::Let(vec![op], Vec::new()), vec![call], span),
            None => call,
        }
    }
}

impl Resolver {
    /// A name where an expression is expected.
    pub(super) fn application(&mut self, call: &Call, selectors: &[Selector], span: Span) -> Term {
        if selectors.is_empty() && self.is_model_value(call) {
            return Term::leaf(Form::ModelValue(call.name.text.clone()), span);
        }
        let Some(target) = self.target(call, selectors) else {
            self.check_loosely(&call.args);
            return invalid(span);
        };
        let mut args = Vec::new();
        for part in &target.parts {
            if part.args.len() != part.signature.len() {
                let (wanted, given) = (arguments(part.signature.len()), arguments(part.args.len()));
                self.error(part.span, format!("`{}` takes {wanted}, but is given {given}", part.name));
                self.check_loosely(part.args);
                return invalid(span);
            }
            let pairs = part.args.iter().zip(&part.signature);
            args.extend(pairs.map(|(arg, &arity)| self.argument(arg, arity)));
        }
        target.apply(args, span)
    }

    fn is_model_value(&self, call: &Call) -> bool {
        let name = &call.name.text;
        let is_undefined = || self.lookup(name).is_none() && language::operator(name).is_none();
        call.args.is_empty()
            && match &self.scope.unknown {
                Unknown::ModelValue(own) => own == name || is_undefined(),
                Unknown::OneOf(names) => names.contains(name) && is_undefined(),
                Unknown::Error | Unknown::InTheorem => false,
            }
    }

    /// Looks for more errors in arguments whose parameters are unknown. A bare name or a LAMBDA
    /// could be right as an operator.
    fn check_loosely(&mut self, args: &[ast::Expr]) {
        for arg in args {
            match &arg.kind {
                ExprKind::Lambda(params, _) => _ = self.argument(arg, params.len()),
                ExprKind::Name(call) if call.args.is_empty() => _ = self.symbol(&call.name),
                ExprKind::Path(..) => {}
                _ => _ = self.expr(arg),
            }
        }
    }

    /// A prefix, infix or postfix operator with its operands.
    pub(super) fn operation(&mut self, name: &Ident, args: Vec<Term>, span: Span) -> Term {
        match self.symbol(name) {
            Some(Ok((form, signature))) if signature == vec![0; args.len()] => Term::new(form, args, span),
            Some(_) => {
                let message = format!("`{}` cannot take {}", name.text, arguments(args.len()));
                self.error(name.span, message);
                invalid(span)
            }
            None => invalid(span),
        }
    }

    /// The form and the signature of an operator, or else the instance that has this name.
    fn symbol(&mut self, name: &Ident) -> Option<Result<(Form, Vec<usize>), Symbol>> {
        if let Some((form, arity)) = language::operator(&name.text) {
            return Some(Ok((form, vec![0; arity])));
        }
        self.note_use(name);
        let Some(entry) = self.lookup(&name.text) else {
            self.report_unknown(name);
            return None;
        };
        Some(self.classify(entry.symbol.clone()))
    }

    fn classify(&self, symbol: Symbol) -> Result<(Form, Vec<usize>), Symbol> {
        match symbol {
            Symbol::Callee(callee) => {
                let signature = self.program.signature(&callee);
                Ok((Form::Call(callee), signature))
            }
            instance => Err(instance),
        }
    }

    fn target<'t>(&mut self, mut call: &'t Call, mut selectors: &'t [Selector]) -> Option<Target<'t>> {
        let mut parts = Vec::new();
        let mut found = self.symbol(&call.name)?;
        let (form, signature) = loop {
            let (via, import) = match found {
                Ok(operator) => break operator,
                Err(Symbol::Instance(via, import)) => (via, import),
                Err(_) => return None,
            };
            let Some(SelectorKind::Name(member)) = selectors.first().map(|s| &s.kind) else {
                let name = &call.name.text;
                let hint = format!("name one of its definitions, as in `{name}!Spec`");
                self.report(semantic(call.span, format!("`{name}` is an instance, and has no value")).hint(hint));
                return None;
            };
            parts.push(Part::of(call, self.program.arities(&self.program[import].params)));
            let symbol = self.member(&via, import, &member.name)?;
            (found, call, selectors) = (self.classify(symbol), member, &selectors[1..]);
        };
        parts.push(Part::of(call, signature));
        let target = Target { form, parts, held: None };
        match selectors {
            [] => Some(target),
            [first, ..] if self.reports_bang_equals(first) => None,
            _ => self.select(target, selectors),
        }
    }

    fn member(&mut self, via: &[ImportId], import: ImportId, name: &Ident) -> Option<Symbol> {
        let found = self.program.member(via, import, &name.text);
        let module = self.program[import].module;
        self.note_member(module, name);
        if found.is_none() && !self.may_lack_names(module) {
            let module = &self.program[module];
            let hint = match module.symbols.get(name.text.as_str()) {
                Some(entry) if entry.exported => Some("an instance replaces its constants and variables".to_owned()),
                Some(_) => Some("it is LOCAL to that module".to_owned()),
                None if self.wants_hint() => did_you_mean(&name.text, module.symbols.keys().map(|key| &**key)),
                None => None,
            };
            let message = format!("an instance of `{}` has no definition `{}`", module.name, name.text);
            self.report(semantic(name.span, message).hint(hint));
        }
        found
    }

    /// An argument for a parameter that itself takes `arity` arguments.
    fn argument(&mut self, arg: &ast::Expr, arity: usize) -> Term {
        if arity == 0 {
            return self.expr(arg);
        }
        let (params, body) = self.operator_as_body(arg, arity);
        let is_name = !matches!(arg.kind, ExprKind::Lambda(..));
        match body.form {
            Form::Invalid => body,
            Form::Call(callee) if is_name && self.program.signature(&callee).len() == arity => {
                Term::leaf(Form::Pass(callee), arg.span)
            }
            _ => {
                let op = self.new_op("LAMBDA", arg.span, Kind::Definition, Meaning::Term(body));
                self.program[op].params = params;
                self.program[op].nested = true;
                Term::leaf(Form::Lambda(op), arg.span)
            }
        }
    }

    /// An operator of this arity, as parameters and a body.
    pub(super) fn operator_as_body(&mut self, arg: &ast::Expr, arity: usize) -> (Vec<BinderId>, Term) {
        let target = match &arg.kind {
            ExprKind::Lambda(params, body) if params.len() == arity => {
                return self.lambda(params, body);
            }
            ExprKind::Name(call) => self.target(call, &[]),
            ExprKind::Path(call, selectors) => self.target(call, selectors),
            _ => return self.not_an_operator(arg.span, arity),
        };
        let Some(target) = target else {
            return (Vec::new(), invalid(arg.span));
        };
        let signature = target.parts.iter().flat_map(|part| &part.signature);
        if !signature.eq(&vec![0; arity]) || target.parts.iter().any(|part| !part.args.is_empty()) {
            return self.not_an_operator(arg.span, arity);
        }
        let params = self.program.anonymous_params(&vec![0; arity]);
        let body = target.apply(self.program.forward(&params, arg.span), arg.span);
        (params, body)
    }

    fn lambda(&mut self, params: &[Ident], body: &ast::Expr) -> (Vec<BinderId>, Term) {
        self.scoped(|this| {
            let params: Vec<_> = params.iter().map(|param| this.bind(param, 0, true)).collect();
            this.scope.labels.bound.extend(&params);
            (params, this.expr(body))
        })
    }

    fn not_an_operator(&mut self, span: Span, arity: usize) -> (Vec<BinderId>, Term) {
        self.error(span, format!("an operator that takes {} is needed here", arguments(arity)));
        (Vec::new(), invalid(span))
    }

    /// Checks `f[a, b]` against the definition `f[x \in S, y \in T] == …`.
    pub(super) fn check_index_count(&mut self, function: &Term, given: usize, span: Span) {
        if let Form::Call(Callee::Op(_, op)) = function.form
            && let Meaning::Function(Term { form: Form::Bind(_, groups), .. }) = &self.program[op].meaning
        {
            let wanted = groups.iter().map(|group| if group.tuple { 1 } else { group.binders.len() }).sum();
            if given > 1 && wanted > 1 && given != wanted {
                let name = &self.program[op].name;
                self.error(span, format!("the function `{name}` takes {}, but is given {given}", arguments(wanted)));
            }
        }
    }
}
