//! The value of a term.
//!
//! Every value is finite. An infinite set or function stays a term: [`Evaluator::reduce`] finds the
//! expression that builds it, and only the element or the point that is asked for is computed.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use tlcrs_model::{
    Binding, Body, Bound, Builtin, Closing, Expr, ExprKind, InstanceId, Levels, MappedId, Model, Pattern, Update, VarId,
};

use crate::fault::{Fault, Result, TOO_MUCH_WORK, error, if_listable, unsupported};
use crate::products::{functions, product};
use crate::term::{Meaning, Scope, Term};
use crate::value::{Name, Value};

/// Deeper evaluations are given up, before they overflow the stack.
const MOST_NESTING: usize = 400;

/// The values of the root module's variables, and after them those of the instances' variables,
/// which only an ENABLED inside the instance assigns.
pub type Assignment = [Option<Value>];

/// The step in which a term is evaluated.
#[derive(Clone, Copy, Default)]
pub struct Step<'s> {
    pub current: &'s Assignment,
    pub next: &'s Assignment,
    /// Whether a variable means its value in the next state.
    pub primed: bool,
    /// The instance whose primed variables are unknowns of their own, and not their substitutes.
    pub instance: Option<InstanceId>,
}

impl<'s> Step<'s> {
    pub fn in_state(current: &'s Assignment) -> Self {
        Step { current, ..Step::default() }
    }

    pub fn between(current: &'s Assignment, next: &'s Assignment) -> Self {
        Step { current, next, ..Step::default() }
    }

    pub fn prime(self) -> Self {
        Step { primed: true, ..self }
    }
}

/// A value, or the term that would build it.
pub enum Reduced<'m, 's> {
    Value(Value),
    Term(Term<'m>, Step<'s>),
}

pub struct Evaluator<'m> {
    pub model: &'m Model,
    pub levels: Levels,
    /// Whether a finite function is computed in full even where only one point of it is needed.
    eager: bool,
    names: BTreeMap<&'m str, Rc<Name>>,
    fuel: Cell<u64>,
    nesting: Cell<usize>,
}

impl<'m> Evaluator<'m> {
    /// An evaluator that gives up after so many terms.
    pub fn new(model: &'m Model, fuel: u64, eager: bool) -> Self {
        let name = |(rank, text): (usize, &'m String)| (text.as_str(), Rc::new(Name { rank, text: text.clone() }));
        let names = model.names.iter().enumerate().map(name).collect();
        Self { model, levels: Levels::new(model), eager, names, fuel: fuel.into(), nesting: 0.into() }
    }

    pub fn name(&self, text: &str) -> Result<Rc<Name>> {
        self.names.get(text).cloned().map_or_else(|| unsupported("a string that the spec does not spell"), Ok)
    }

    /// Runs one level of a recursion, if the limits allow.
    pub fn nested<T>(&self, run: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.fuel.get() == 0 || self.nesting.get() == MOST_NESTING {
            return unsupported(TOO_MUCH_WORK);
        }
        self.fuel.set(self.fuel.get() - 1);
        self.nesting.set(self.nesting.get() + 1);
        let result = run();
        self.nesting.set(self.nesting.get() - 1);
        result
    }

    pub fn value(&self, term: &Term<'m>, step: Step) -> Result<Value> {
        self.nested(|| match self.reduce(term, step)? {
            Reduced::Value(value) => Ok(value),
            Reduced::Term(term, step) => self.compute(&term, step),
        })
    }

    pub fn holds(&self, term: &Term<'m>, step: Step) -> Result<bool> {
        self.value(term, step)?.as_bool()
    }

    pub fn is_unchanged(&self, term: &Term<'m>, step: Step) -> Result<bool> {
        self.value(term, step)?.equals(&self.value(term, step.prime())?)
    }

    /// Goes through names, primes, conditionals and applications, to the term that gives the value.
    pub fn reduce<'s>(&self, term: &Term<'m>, step: Step<'s>) -> Result<Reduced<'m, 's>> {
        let further = |term: &Term<'m>, step| self.nested(|| self.reduce(term, step));
        if let Some(inner) = term.unfold(self.model) {
            return further(&inner, step);
        }
        if let Some(arm) = self.chosen_arm(term, step)? {
            return further(&arm, step);
        }
        match &term.expr.kind {
            ExprKind::Mapped(variable, substitute) if self.unknown(*variable, step).is_none() => {
                further(&term.part(substitute), step)
            }
            ExprKind::Builtin(Builtin::Prime, operands) => further(&term.part(&operands[0]), step.prime()),
            ExprKind::Builtin(Builtin::Index, operands) => {
                let function = further(&term.part(&operands[0]), step)?;
                let key = self.value(&term.part(&operands[1]), step)?;
                self.nested(|| self.apply(function, &key))
            }
            _ => Ok(Reduced::Term(term.clone(), step)),
        }
    }

    /// The arm that an IF or a CASE takes. Nothing for any other term.
    pub fn chosen_arm(&self, term: &Term<'m>, step: Step) -> Result<Option<Term<'m>>> {
        let holds = |condition| self.holds(&term.part(condition), step);
        match &term.expr.kind {
            ExprKind::Builtin(Builtin::If, operands) => {
                Ok(Some(term.part(if holds(&operands[0])? { &operands[1] } else { &operands[2] })))
            }
            ExprKind::Case(arms, other) => {
                for (guard, result) in arms {
                    if holds(guard)? {
                        return Ok(Some(term.part(result)));
                    }
                }
                other.as_ref().map_or_else(|| error("no arm of a CASE applies"), |other| Ok(Some(term.part(other))))
            }
            _ => Ok(None),
        }
    }

    /// The place in an assignment of an instance's variable, if it is an unknown in this step.
    pub fn unknown(&self, variable: MappedId, step: Step) -> Option<usize> {
        let is_unknown = step.primed && step.instance == Some(self.model.mapped[variable.index()].instance);
        is_unknown.then(|| self.model.variables.len() + variable.index())
    }

    fn apply<'s>(&self, function: Reduced<'m, 's>, key: &Value) -> Result<Reduced<'m, 's>> {
        let (term, step) = match function {
            Reduced::Value(function) => return function.apply(key).map(Reduced::Value),
            Reduced::Term(term, step) => (term, step),
        };
        if let ExprKind::Bind(Binding::Function, bounds, body) = &term.expr.kind {
            if self.eager && !self.is_definition(term.expr) {
                if_listable(self.compute(&term, step))?;
            }
            return match self.point(&term, bounds, key, step)? {
                Some(scope) => self.reduce(&scope.term(body), step),
                None => error("a key outside the domain"),
            };
        }
        if let Some(function) = if_listable(self.compute(&term, step))? {
            return function.apply(key).map(Reduced::Value);
        }
        // A tuple or a record may hold something infinite.
        let part = match (&term.expr.kind, key) {
            (ExprKind::Builtin(Builtin::Tuple, items), &Value::Int(position)) => {
                items.iter().zip(1..).find(|&(_, own)| own == position).map(|(item, _)| item)
            }
            (ExprKind::Record(fields), Value::Str(name)) => {
                fields.iter().find(|(field, _)| *field == name.text).map(|(_, value)| value)
            }
            _ => return Err(Fault::Unlistable),
        };
        // The parts after the infinite one are evaluated too, and may be an error.
        let mut parts = Vec::new();
        term.expr.for_each_child(|part| parts.push(term.part(part)));
        parts.iter().try_for_each(|part| if_listable(self.value(part, step)).map(drop))?;
        part.map_or_else(|| error("a key outside the domain"), |part| self.reduce(&term.part(part), step))
    }

    /// Whether this is the body of some `f[x \in S] == …`, which may apply itself.
    fn is_definition(&self, expr: &Expr) -> bool {
        let is_it = |body: &Body| matches!(body, Body::Function(own) if std::ptr::eq(own, expr));
        self.model.defs.iter().any(|def| is_it(&def.body))
    }

    /// The scope in which a function's variables stand for a key, if that is in its domain.
    pub fn point(&self, term: &Term<'m>, bounds: &'m [Bound], key: &Value, step: Step) -> Result<Option<Scope<'m>>> {
        let parts = if bounds.len() == 1 { vec![key.clone()] } else { key.as_sequence()? };
        if parts.len() != bounds.len() {
            return Ok(None);
        }
        let mut scope = term.scope.clone();
        for (bound, part) in bounds.iter().zip(parts) {
            if !self.is_member(&part, &term.part(domain(bound)?), step)? {
                return Ok(None);
            }
            scope = bind(&scope, &bound.pattern, part)?;
        }
        Ok(Some(scope))
    }

    /// The value of a term that [`Evaluator::reduce`] has left.
    pub fn compute(&self, term: &Term<'m>, step: Step) -> Result<Value> {
        let value = |expr| self.value(&term.part(expr), step);
        match &term.expr.kind {
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::Int(number) => Ok(Value::Int(*number)),
            ExprKind::Str(text) => self.name(text).map(Value::Str),
            ExprKind::ModelValue(name) if name.find('_') == Some(1) => unsupported("a typed model value"),
            ExprKind::ModelValue(name) => self.name(name).map(Value::Model),
            ExprKind::Variable(VarId(variable)) => read(step, *variable as usize),
            ExprKind::Mapped(variable, _) => read(step, self.unknown(*variable, step).expect("it is not reduced")),
            ExprKind::Local(local) => match term.scope.meaning(*local) {
                Some(Meaning::Value(value)) => Ok(value.clone()),
                _ => unreachable!("a local is bound, and a parameter is reduced"),
            },
            ExprKind::Apply(operator, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| term.part(argument)).collect();
                self.library_call(term.scope.callee(*operator).def, &arguments, step)
            }
            ExprKind::Builtin(builtin, operands) => self.builtin(*builtin, term, operands, step),
            ExprKind::Bind(form, bounds, body) => self.binder(*form, self.bindings(term, bounds, step)?, body, step),
            ExprKind::Record(fields) => {
                let entry = |(name, field): &'m (String, Expr)| Ok((Value::Str(self.name(name)?), value(field)?));
                Ok(Value::function(fields.iter().map(entry).collect::<Result<Vec<_>>>()?))
            }
            ExprKind::RecordSet(fields) => {
                let entry = |(name, field): &'m (String, Expr)| Ok((Value::Str(self.name(name)?), value(field)?));
                functions(fields.iter().map(entry).collect::<Result<_>>()?)
            }
            ExprKind::Except(function, updates) => updates.iter().try_fold(value(function)?, |function, update| {
                let path: Vec<_> = update.path.iter().map(value).collect::<Result<_>>()?;
                self.except(&function, &path, update, &term.scope, step)
            }),
            ExprKind::Closed(Closing::Enabled, instance, operands) => {
                self.is_enabled(&term.part(&operands[0]), *instance, step).map(Value::Bool)
            }
            _ => unsupported("a temporal or rare form"),
        }
    }

    fn builtin(&self, builtin: Builtin, term: &Term<'m>, operands: &'m [Expr], step: Step) -> Result<Value> {
        let operand = |position: usize| term.part(&operands[position]);
        let value = |position| self.value(&operand(position), step);
        let holds = |position| self.holds(&operand(position), step);
        let is_unchanged = |position| self.is_unchanged(&operand(position), step);
        Ok(Value::Bool(match builtin {
            Builtin::And => all(0..operands.len(), holds)?,
            Builtin::Or => any(0..operands.len(), holds)?,
            Builtin::Not => !holds(0)?,
            Builtin::Implies => !holds(0)? || holds(1)?,
            Builtin::Equivalent => holds(0)? == holds(1)?,
            Builtin::Equal => value(0)?.equals(&value(1)?)?,
            Builtin::NotEqual => !value(0)?.equals(&value(1)?)?,
            Builtin::In => self.is_member(&value(0)?, &operand(1), step)?,
            Builtin::NotIn => !self.is_member(&value(0)?, &operand(1), step)?,
            Builtin::SubsetEq => self.partition(&value(0)?, &operand(1), step)?.outside.is_empty(),
            Builtin::Unchanged => is_unchanged(0)?,
            Builtin::StepOrStutter => holds(0)? || is_unchanged(1)?,
            Builtin::ChangingStep => holds(0)? && !is_unchanged(1)?,
            Builtin::Tuple => return Ok(Value::tuple((0..operands.len()).map(value).collect::<Result<Vec<_>>>()?)),
            _ => return self.set_operation(builtin, term, operands, step),
        }))
    }

    /// Each way to give values to some bound variables: those values, and the scope that has them.
    /// As in TLC, the first variable varies fastest.
    pub fn bindings(&self, term: &Term<'m>, bounds: &'m [Bound], step: Step) -> Result<Vec<(Vec<Value>, Scope<'m>)>> {
        let domains = bounds.iter().map(|bound| self.value(&term.part(domain(bound)?), step));
        let mut domains: Vec<_> = domains.collect::<Result<_>>()?;
        domains.reverse();
        let binding = |mut values: Vec<Value>| {
            values.reverse();
            let add = |scope, (bound, value): (&Bound, &Value)| bind(&scope, &bound.pattern, value.clone());
            let scope = bounds.iter().zip(&values).try_fold(term.scope.clone(), add)?;
            Ok((values, scope))
        };
        product(&domains)?.into_iter().map(binding).collect()
    }

    fn binder(
        &self,
        form: Binding,
        all_ways: Vec<(Vec<Value>, Scope<'m>)>,
        body: &'m Expr,
        step: Step,
    ) -> Result<Value> {
        let holds = |scope: &Scope<'m>| self.holds(&scope.term(body), step);
        let value = |scope: &Scope<'m>| self.value(&scope.term(body), step);
        let key = |values: &[Value]| match values {
            [only] => only.clone(),
            several => Value::tuple(several.iter().cloned()),
        };
        match form {
            Binding::ForAll => all(&all_ways, |(_, scope)| holds(scope)).map(Value::Bool),
            Binding::Exists => any(&all_ways, |(_, scope)| holds(scope)).map(Value::Bool),
            Binding::Choose => {
                for (values, scope) in &all_ways {
                    if holds(scope)? {
                        return Ok(key(values));
                    }
                }
                error("CHOOSE has nothing to choose")
            }
            Binding::Filter => {
                let mut kept = Vec::new();
                for (values, scope) in &all_ways {
                    kept.extend(holds(scope)?.then(|| key(values)));
                }
                Value::set(kept)
            }
            Binding::Map => Value::set(all_ways.iter().map(|(_, scope)| value(scope)).collect::<Result<Vec<_>>>()?),
            Binding::Function => {
                let entries = all_ways.iter().map(|(values, scope)| Ok((key(values), value(scope)?)));
                match entries.collect::<Result<Vec<_>>>() {
                    Err(Fault::Error(_)) => Err(Fault::ErrorAtPoint),
                    entries => entries.map(Value::function),
                }
            }
        }
    }

    /// `[old EXCEPT !path = update.value]`. A key outside the domain changes nothing.
    fn except(&self, old: &Value, path: &[Value], update: &'m Update, scope: &Scope<'m>, step: Step) -> Result<Value> {
        let [key, rest @ ..] = path else {
            return self.value(&scope.with(update.old, Meaning::Value(old.clone())).term(&update.value), step);
        };
        let mut function = old.as_function()?.clone();
        if let Some(entry) = function.get_mut(key) {
            *entry = self.except(entry, rest, update, scope, step)?;
        }
        Ok(Value::Function(function.into()))
    }
}

fn read(step: Step, place: usize) -> Result<Value> {
    let state = if step.primed { step.next } else { step.current };
    state.get(place).cloned().flatten().map_or_else(|| error("a variable has no value yet"), Ok)
}

fn domain(bound: &Bound) -> Result<&Expr> {
    bound.domain.as_ref().map_or_else(|| error("a variable has no bound"), Ok)
}

fn bind<'m>(scope: &Scope<'m>, pattern: &Pattern, value: Value) -> Result<Scope<'m>> {
    match pattern {
        Pattern::Name(local) => Ok(scope.with(*local, Meaning::Value(value))),
        Pattern::Tuple(locals) => {
            let items = value.as_sequence()?;
            if items.len() != locals.len() {
                return error("a tuple of the wrong length");
            }
            let add = |scope: Scope<'m>, (local, item): (&_, Value)| scope.with(*local, Meaning::Value(item));
            Ok(locals.iter().zip(items).fold(scope.clone(), add))
        }
    }
}

/// Stops at the first item that fails the test, so that later ones raise no error.
pub fn all<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    for item in items {
        if !test(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn any<T>(items: impl IntoIterator<Item = T>, mut test: impl FnMut(T) -> Result<bool>) -> Result<bool> {
    Ok(!all(items, |item| Ok(!test(item)?))?)
}
