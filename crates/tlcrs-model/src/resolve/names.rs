//! Looking names up, and the rules against giving one name two meanings.

use super::scope::{Clash, Scope};
use super::{Resolver, Unknown, language, semantic};
use crate::diagnostic::did_you_mean;
use crate::library::Role;
use crate::program::{Binder, BinderId, Entry, Kind, Meaning, MissingNames, ModuleId, OpId, Symbol};
use crate::term::{Callee, Form, Term};
use crate::{Diagnostic, Span, WarningKind};
use std::sync::Arc;
use tlcrs_syntax::ast::Ident;
use tlcrs_syntax::operator_hint;

/// A hint costs a search of every name, so only this many diagnostics get one.
const MAX_HINTS: usize = 100;

impl Resolver {
    pub(super) fn lookup(&self, name: &str) -> Option<&Entry> {
        let in_module = |module: ModuleId| self.program[module].symbols.get(name);
        let local = self.scope.locals.get(name);
        local.or_else(|| self.scope.modules().find_map(in_module))
    }

    /// Runs `inside`, and then forgets the local names that it made.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (names, bound) = (self.scope.undo_log.len(), self.scope.labels.bound.len());
        let result = inside(self);
        let Scope { undo_log, locals, labels, .. } = &mut self.scope;
        for (name, hidden) in undo_log.drain(names..).rev() {
            match hidden {
                Some(entry) => locals.insert(name, entry),
                None => locals.remove(&name),
            };
        }
        labels.bound.truncate(bound);
        result
    }

    /// Runs `inside` as the body of a definition or a label, where labels start afresh.
    pub(super) fn with_own_labels<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.scope.labels);
        let result = self.scoped(inside);
        self.scope.labels = outer;
        result
    }

    /// Brings a parameter or a bound variable into scope.
    pub(super) fn bind(&mut self, name: &Ident, arity: usize, is_param: bool) -> BinderId {
        let binder = self.program.add_binder(Binder { name: name.text.clone(), arity, is_param });
        let entry = Entry {
            symbol: Symbol::Callee(Callee::Local(binder)),
            span: name.span,
            exported: false,
            is_overridable: false,
        };
        self.note(|record| record.definitions.push((name.clone(), entry.symbol.clone())));
        self.is_free(&name.text, &entry, name.span, Clash::Error);
        self.scope.add_local(name.text.as_str().into(), entry);
        binder
    }

    /// Gives a name of the current module or LET its meaning.
    pub(super) fn define(&mut self, name: &Ident, symbol: Symbol, exported: bool, clash: Clash) {
        self.note(|record| record.definitions.push((name.clone(), symbol.clone())));
        let entry = Entry { symbol, span: name.span, exported, is_overridable: false };
        self.introduce(name.text.as_str().into(), entry, name.span, clash);
    }

    /// Adds an entry, unless its name is taken. `at` is what brings it in.
    pub(super) fn introduce(&mut self, name: Arc<str>, entry: Entry, at: Span, clash: Clash) {
        if self.scope.in_let() {
            self.is_free(&name, &entry, at, clash);
            return self.scope.add_local(name, entry);
        }
        let module = self.scope.module;
        let same = |known: &Entry| known.symbol == entry.symbol;
        if let Some(known) = self.program[module].symbols.get_mut(&name).filter(|known| same(known)) {
            known.exported |= entry.exported;
            known.is_overridable &= entry.is_overridable;
        } else if self.lookup(&name).is_some_and(same) || self.is_free(&name, &entry, at, clash) {
            self.program[module].symbols.insert(name, entry);
        }
    }

    /// Whether a name can take a new meaning. If not, it says why.
    fn is_free(&mut self, name: &str, new: &Entry, at: Span, clash: Clash) -> bool {
        if language::operator(name).is_some() {
            self.error(at, format!("`{name}` is part of the language, and cannot be redefined"));
            return false;
        }
        let Some(known) = self.lookup(name).filter(|known| !self.is_stub(known)).cloned() else {
            return true;
        };
        if self.is_stub(new) {
            return false;
        }
        let diagnostic = if clash == Clash::Warning && self.are_alike(&known.symbol, &new.symbol) {
            self.merge_declarations(&known.symbol, &new.symbol, at);
            let message = format!("`{name}` is defined twice, and keeps its first meaning");
            Diagnostic::warning(WarningKind::DuplicateDefinition, at, message)
        } else if known.is_overridable != new.is_overridable {
            return known.is_overridable;
        } else {
            semantic(at, format!("`{name}` is already defined"))
        };
        self.report(diagnostic.related(known.span, "first defined here"));
        false
    }

    /// Versions of the proof libraries differ in their names, so any definition overrides that of a stub.
    fn is_stub(&self, entry: &Entry) -> bool {
        let Symbol::Callee(Callee::Op(_, op)) = entry.symbol else {
            return false;
        };
        let built_in = self.program[self.program[op].module].built_in;
        built_in.is_some_and(|module| module.role == Role::Stub)
    }

    pub(super) fn is_versioned(&self, module: ModuleId) -> bool {
        let built_in = self.program[module].built_in;
        built_in.is_some_and(|module| module.role == Role::Versioned)
    }

    fn are_alike(&self, first: &Symbol, second: &Symbol) -> bool {
        let shape = |op: OpId| {
            let op = &self.program[op];
            let kind = match op.kind {
                Kind::Recursive => Kind::Definition,
                Kind::Assumption => Kind::Theorem,
                kind => kind,
            };
            (kind, op.params.len())
        };
        match (first, second) {
            (Symbol::Callee(Callee::Op(_, a)), Symbol::Callee(Callee::Op(_, b))) => shape(*a) == shape(*b),
            (Symbol::Instance(..), Symbol::Instance(..)) => true,
            _ => false,
        }
    }

    /// TLC knows constants and variables by name, so two declarations of one name are the same.
    fn merge_declarations(&mut self, first: &Symbol, second: &Symbol, at: Span) {
        let declared = [first, second].map(|symbol| self.program.declaration(symbol));
        if let [Some(first), Some(second)] = declared
            && self.program[first].body().is_none()
        {
            let args = self.program.forward(&self.program[second].params, at);
            let call = Term::new(Form::Call(Callee::Op(Vec::new(), first)), args, at);
            self.program[second].meaning = Meaning::Term(call);
        }
    }

    /// Whether a module may lack a name through no fault of its author's, so that no error is due.
    pub(super) fn may_lack_names(&self, module: ModuleId) -> bool {
        match self.program[module].missing_names {
            MissingNames::None => false,
            MissingNames::Theorems => matches!(self.scope.unknown, Unknown::InTheorem),
            MissingNames::Anywhere => true,
        }
    }

    pub fn wants_hint(&self) -> bool {
        self.diagnostics.len() < MAX_HINTS
    }

    pub(super) fn report_unknown(&mut self, name: &Ident) {
        if self.scope.modules().any(|module| self.may_lack_names(module)) {
            return;
        }
        let shown = if name.text == "-." { "-" } else { &name.text };
        let hint = self.wants_hint().then(|| self.hint_for(name)).flatten();
        self.report(semantic(name.span, format!("`{shown}` is not defined")).hint(hint));
    }

    fn hint_for(&self, name: &Ident) -> Option<String> {
        match self.scope.written.get(&name.text) {
            Some(definition) if name.span.start < definition.start => {
                return Some("it is defined further down: move its definition before this one".to_owned());
            }
            Some(definition) if name.span.start < definition.end => {
                return Some("an operator that uses itself needs a RECURSIVE declaration before it".to_owned());
            }
            _ => {}
        }
        let tables = self.scope.modules().flat_map(|module| self.program[module].symbols.keys());
        let visible = self.scope.locals.keys().chain(tables).map(|name| &**name);
        let home = self.loader.sources.built_in.home_of(&name.text);
        (operator_hint(&name.text).map(str::to_owned))
            .or_else(|| home.map(|module| format!("the module {module} defines it: add {module} to EXTENDS")))
            .or_else(|| did_you_mean(&name.text, visible.chain(language::WORDS)))
    }
}
