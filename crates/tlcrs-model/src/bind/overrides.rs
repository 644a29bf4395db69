//! The entries under CONSTANTS, which give constants and definitions new meanings.

use super::redirect::Uses;
use super::{ConfigBinder, Reference, config_error};
use crate::diagnostic::arguments;
use crate::order::Names;
use crate::program::{BinderId, Kind, Meaning, ModuleId, Op, OpId};
use crate::resolve::Unknown;
use crate::term::{Callee, Form, Term};
use crate::{Builtin, Class, ConfigFile, Diagnostic, Origin, Span, WarningKind};
use ahash::AHashSet;
use indexmap::IndexMap;
use tlcrs_syntax::ast::Ident;
use tlcrs_syntax::config::{Binding, Entry, Value, ValueKind};

/// How many integers a range in a config may hold where the spec has no `..` to build it with.
const MAX_LISTED_RANGE: i64 = 100_000;

/// What is to become of one constant or definition.
pub(super) enum Change<'c> {
    Value(&'c Value),
    /// `Op(1, 2) = 5` entries.
    Table(Vec<(&'c [Value], &'c Value)>),
    Call(Reference),
}

/// The left side of an entry.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Target {
    reference: Reference,
    /// Whether the entry names a module.
    pub scoped: bool,
}

pub(super) type Changes<'c> = IndexMap<Target, (Change<'c>, Span)>;

impl ConfigBinder {
    /// As in TLC, `<-` wins over `=`, and otherwise the last entry does.
    pub(super) fn config_changes<'c>(&mut self, config: &'c ConfigFile) -> Changes<'c> {
        let mut changes = Changes::new();
        let mut calls = Vec::new();
        for entry in &config.constants {
            match &entry.binding {
                Binding::Value(value) => _ = self.assign(entry, value, &mut changes),
                Binding::Definition(name) => calls.push((entry, name)),
            }
        }
        let unscoped = calls.iter().filter(|(entry, _)| entry.module.is_none());
        let replaced: AHashSet<_> = unscoped.map(|(entry, _)| &entry.name.text).collect();
        for (entry, name) in calls {
            if replaced.contains(&name.text) {
                self.report(config_error(
                    name.span,
                    format!("`{}` replaces something, but is itself replaced", name.text),
                ));
            } else {
                changes.extend(self.redirect(entry, name));
            }
        }
        changes
    }

    fn assign<'c>(&mut self, entry: &'c Entry, value: &'c Value, changes: &mut Changes<'c>) -> Option<()> {
        entry.args.iter().chain([value]).for_each(|value| rank(value, &mut self.names, &mut self.model_values));
        let module = self.scope_of(entry)?;
        let ignored = |mut error: Box<Diagnostic>| {
            (error.class, error.kind) = (Class::Warning, Some(WarningKind::UnknownConstant));
            error.message += ", so this entry is ignored";
            error
        };
        let found = self.lookup(module, &entry.name.text, Some(entry.name.span)).map_err(ignored);
        // `a = a` makes a model value whether or not the spec declares it.
        if found.is_err() && matches!(&value.kind, ValueKind::ModelValue(name) if *name == entry.name.text) {
            return None;
        }
        let reference = self.or_report(found)?;
        let arity = self.program()[reference.op].params.len();
        let target = Target { reference, scoped: entry.module.is_some() };
        let row = (&entry.args[..], value);
        match (entry.args.len(), changes.get_mut(&target)) {
            (0, _) => _ = changes.insert(target, (Change::Value(value), entry.span)),
            (given, _) if given != arity => {
                let message = format!("`{}` takes {}, but is given {given}", entry.name.text, arguments(arity));
                self.report(config_error(entry.span, message));
            }
            (_, Some((Change::Table(rows), _))) => rows.push(row),
            _ => _ = changes.insert(target, (Change::Table(vec![row]), entry.span)),
        }
        Some(())
    }

    fn redirect<'c>(&mut self, entry: &Entry, name: &Ident) -> Option<(Target, (Change<'c>, Span))> {
        let module = self.scope_of(entry)?;
        let old = self.or_report(self.lookup(module, &entry.name.text, Some(entry.name.span)));
        let is_literal = matches!(name.text.as_str(), "TRUE" | "FALSE" | "BOOLEAN" | "STRING");
        let new = if is_literal {
            self.expression(&entry.name.text, &name.text, Unknown::Error).map(Reference::direct)
        } else {
            self.or_report(self.lookup(self.root, &name.text, Some(name.span)))
        };
        let (old, new, program) = (old?, new?, self.program());
        let [wanted, found] = [&old, &new].map(|side| program.arities(&program[side.op].params));
        let (left, right) = (&entry.name.text, &name.text);
        let message = if old == new {
            format!("`{left}` cannot replace itself")
        } else if wanted.len() != found.len() && !is_literal {
            format!("`{left}` takes {}, but `{right}` takes {}", arguments(wanted.len()), arguments(found.len()))
        } else if wanted != found && !is_literal {
            format!("`{left}` and `{right}` differ in the operators that they take")
        } else {
            let target = Target { reference: old, scoped: entry.module.is_some() };
            return Some((target, (Change::Call(new), name.span)));
        };
        self.report(config_error(entry.span, message));
        None
    }

    fn scope_of(&mut self, entry: &Entry) -> Option<ModuleId> {
        let Some(name) = &entry.module else {
            return Some(self.root);
        };
        let module = self.module_named(&name.text);
        if module.is_none() {
            self.report(config_error(name.span, format!("the spec uses no module `{}`", name.text)));
        }
        module
    }

    /// A constant from the caller. Unlike in a config, an unknown name is an error.
    pub(super) fn extra_change<'c>(&mut self, name: &str, text: &str) -> Option<(Target, (Change<'c>, Span))> {
        let target = self.or_report(self.lookup(self.root, name, None))?;
        let value = self.expression(name, text, Unknown::ModelValue(name.to_owned()))?;
        let span = self.program()[value].span;
        if !self.program()[target.op].params.is_empty() {
            self.report(config_error(span, format!("`{name}` takes arguments, so an expression cannot replace it")));
            return None;
        }
        let mut pending = Vec::from_iter(self.resolver.program[value].body());
        while let Some(term) = pending.pop() {
            if let Form::Str(word) | Form::ModelValue(word) = &term.form {
                self.names.insert(word.clone());
            }
            pending.extend(term.args.iter().rev());
        }
        let target = Target { reference: target, scoped: false };
        Some((target, (Change::Call(Reference::direct(value)), span)))
    }

    pub(super) fn apply(&mut self, target: Target, change: Change<'_>, span: Span) {
        let Target { reference: target, scoped } = target;
        let (program, op) = (self.program(), target.op);
        if program[op].is_declared() && !program.declarations(self.root).any(|own| own == op) {
            let message = format!("an INSTANCE gives `{}` its meaning, so the config cannot", program[op].name);
            return self.report(config_error(span, message));
        }
        let params = program[op].params.clone();
        let body = match change {
            Change::Value(value) => self.literal(value),
            Change::Table(rows) => self.table(&params, &rows, span),
            Change::Call(Reference { via, op }) => {
                if self.program()[target.op].kind == Kind::Constant && params.is_empty() {
                    self.must_be_constant.push((target.op, span));
                }
                // A literal such as FALSE stands for the operator whatever the arguments are.
                let passed = &params[..self.program()[op].params.len()];
                Term::new(Form::Call(Callee::Op(via, op)), self.program().forward(passed, span), span)
            }
        };
        let program = &mut self.resolver.program;
        let old = &program[target.op];
        let new = Op { name: old.name.clone(), params, meaning: Meaning::Term(body), origin: Origin::Config, ..*old };
        if !target.via.is_empty() {
            let uses = if scoped { Uses::EndingWith } else { Uses::Through };
            return self.redirects.add(target.op, uses(target.via), program.add_op(new));
        }
        let old = std::mem::replace(&mut program[target.op], new);
        if !scoped && !old.is_declared() {
            self.redirects.add(target.op, Uses::ThroughAnyInstance, program.add_op(old));
        }
    }

    fn table(&mut self, params: &[BinderId], rows: &[(&[Value], &Value)], span: Span) -> Term {
        let mut arms = Vec::new();
        for (args, result) in rows {
            let pairs = self.program().forward(params, span).into_iter().zip(*args);
            let tests =
                pairs.map(|(param, arg)| Term::builtin(Builtin::Equal, vec![param, self.literal(arg)], arg.span));
            arms.push(Term::builtin(Builtin::And, tests.collect(), span));
            arms.push(self.literal(result));
        }
        Term::new(Form::Case, arms, span)
    }

    fn literal(&mut self, value: &Value) -> Term {
        let (form, parts): (_, Vec<_>) = match &value.kind {
            ValueKind::Boolean(truth) => (Form::Bool(*truth), Vec::new()),
            ValueKind::Integer(number) => (Form::Int(*number), Vec::new()),
            ValueKind::String(text) => (Form::Str(text.clone()), Vec::new()),
            ValueKind::ModelValue(name) => (Form::ModelValue(name.clone()), Vec::new()),
            ValueKind::Range(low, high) => return self.range(*low, *high, value.span),
            ValueKind::Set(items) => (Form::Builtin(Builtin::Set), items.iter().collect()),
            ValueKind::Tuple(items) => (Form::Builtin(Builtin::Tuple), items.iter().collect()),
            ValueKind::Record(fields) => {
                let (names, values) = fields.iter().map(|(name, value)| (name.text.clone(), value)).unzip();
                (Form::Record(names), values)
            }
        };
        let parts = crate::deep(|| parts.into_iter().map(|part| self.literal(part)).collect());
        Term::new(form, parts, value.span)
    }

    fn range(&mut self, low: i64, high: i64, span: Span) -> Term {
        let integer = |number| Term::leaf(Form::Int(number), span);
        if let Some(op) = self.native_range() {
            return Term::new(Form::Call(Callee::Op(Vec::new(), op)), vec![integer(low), integer(high)], span);
        }
        if high.saturating_sub(low) >= MAX_LISTED_RANGE {
            self.report(config_error(span, "a range this large needs a spec that extends Naturals"));
            return integer(0);
        }
        Term::builtin(Builtin::Set, (low..=high).map(integer).collect(), span)
    }

    fn native_range(&self) -> Option<OpId> {
        let found = self.lookup(self.module_named("Naturals")?, "..", None).ok()?;
        matches!(self.program()[found.op].meaning, Meaning::Native).then_some(found.op)
    }
}

/// Adds a value's names in the order written.
fn rank(value: &Value, names: &mut Names, model_values: &mut Names) {
    crate::deep(|| match &value.kind {
        ValueKind::String(name) => _ = names.insert(name.clone()),
        ValueKind::ModelValue(name) => {
            names.insert(name.clone());
            model_values.insert(name.clone());
        }
        ValueKind::Set(items) | ValueKind::Tuple(items) => {
            items.iter().for_each(|item| rank(item, names, model_values))
        }
        ValueKind::Record(fields) => fields.iter().for_each(|(_, item)| rank(item, names, model_values)),
        ValueKind::Boolean(_) | ValueKind::Integer(_) | ValueKind::Range(..) => {}
    });
}
