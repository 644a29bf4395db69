//! Modules and their units.

use super::scope::{Clash, Scope};
use super::{LoadState, Resolver, Unknown, semantic};
use crate::library::{BuiltIn, Library, MODULES, Role};
use crate::loader::Address;
use crate::program::{Entry, Kind, Meaning, MissingNames, Module, ModuleId, OpId, Symbol};
use crate::term::{Form, Term};
use crate::{Class, Diagnostic, Span, deep};
use tlcrs_syntax::ast::{self, Hypothesis, Ident, Statement, UnitKind};

impl Resolver {
    pub fn load_root(&mut self) -> Option<ModuleId> {
        self.load(Address::File(self.loader.root.clone()), None)
    }

    /// Loads a module as if `from` extended it, but without taking its names.
    pub fn load_named(&mut self, from: ModuleId, name: &Ident) -> Option<ModuleId> {
        self.scope = Scope::new(from);
        self.find_module(name, true)
    }

    fn load(&mut self, address: Address, wanted: Option<&Ident>) -> Option<ModuleId> {
        match (self.loaded.get(&address), wanted) {
            (Some(&LoadState::Done(module)), _) => return Some(module),
            (Some(LoadState::Started), Some(name)) => {
                self.error(name.span, format!("the module `{}` depends on itself", name.text));
                return None;
            }
            (Some(_), _) => return None,
            (None, _) => self.loaded.insert(address.clone(), LoadState::Started),
        };
        let built_in = match address {
            Address::BuiltIn(row) => Some(&MODULES[row]),
            _ => None,
        };
        let parsed = self.loader.module(&address, wanted.map(|name| name.span));
        let parsed = parsed.map_err(|error| self.report(*error)).ok();
        self.diagnostics.append(&mut self.loader.diagnostics);
        let module = parsed.map(|tree| {
            self.note_java(&address, &tree.name);
            deep(|| self.module(&tree, built_in, Vec::new()))
        });
        self.loaded.insert(address, module.map_or(LoadState::Failed, LoadState::Done));
        module
    }

    fn note_java(&mut self, address: &Address, name: &Ident) {
        if let Address::File(path) = address
            && Library::find(&name.text).is_none()
            && let Some(java) = self.loader.uncompiled_java_beside(path)
        {
            let message = format!("the module `{}` has Java overrides, which are not supported", name.text);
            let hint = format!("move {} away to check the module's own definitions", java.display());
            self.unsupported.push(Diagnostic::new(Class::Unsupported, name.span, message).hint(hint));
        }
    }

    /// The module that an EXTENDS or an INSTANCE names.
    pub(super) fn find_module(&mut self, name: &Ident, extending: bool) -> Option<ModuleId> {
        if let Some(inner) = self.inner_module(&name.text) {
            return Some(inner);
        }
        // Our own texts must not break on a user's unrelated module of the same name.
        let private = !extending && self.program[self.scope.module].built_in.is_some();
        let address = match Library::find(&name.text).filter(|_| private) {
            Some(row) => Address::BuiltIn(row),
            None => self.loader.find(name).map_err(|error| self.report(*error)).ok()?,
        };
        self.load(address, Some(name))
    }

    fn inner_module(&self, name: &str) -> Option<ModuleId> {
        let mut visible = self.scope.modules().flat_map(|module| &self.program[module].inner);
        visible.find(|&&inner| self.program[inner].name == name).copied()
    }

    fn module(&mut self, tree: &ast::Module, built_in: Option<&'static BuiltIn>, outer: Vec<ModuleId>) -> ModuleId {
        let is_stub = built_in.is_some_and(|module| module.role == Role::Stub);
        let module = self.program.add_module(Module {
            name: tree.name.text.clone(),
            span: tree.name.span,
            built_in,
            is_inner: !outer.is_empty(),
            vocabulary: tree.vocabulary.clone(),
            missing_names: if is_stub { MissingNames::Theorems } else { MissingNames::None },
            ..Module::default()
        });
        self.note(|record| record.extents.push((tree.name.span, tree.span)));
        let suspended = std::mem::replace(&mut self.scope, Scope::new(module));
        self.scope.outer = outer;
        tree.extends.iter().for_each(|name| self.extend(name));
        self.units(&tree.units);
        self.program[module].ops = std::mem::take(&mut self.scope.block().ops);
        self.program[module].is_closed =
            self.scope.outer.is_empty() && self.program.declarations(module).next().is_none();
        self.scope = suspended;
        module
    }

    fn extend(&mut self, name: &Ident) {
        let extended = self.find_module(name, true);
        self.inherit_missing_names(extended);
        let Some(extended) = extended else { return };
        self.note_module(name, extended);
        for position in 0..self.program[extended].symbols.len() {
            if let Some((key, entry)) = self.program[extended].symbols.get_index(position)
                && entry.exported
            {
                let is_overridable = entry.is_overridable || self.is_versioned(extended);
                let entry = Entry { is_overridable, ..entry.clone() };
                self.introduce(key.clone(), entry, name.span, Clash::Warning);
            }
        }
        let inner = self.program[extended].inner.clone();
        let module = &mut self.program[self.scope.module];
        module.extends.push(extended);
        module.inner.extend(inner);
        module.inner.sort_unstable();
        module.inner.dedup();
    }

    /// Notes that the current module takes names from `source`, which may not have loaded.
    pub(super) fn inherit_missing_names(&mut self, source: Option<ModuleId>) {
        let missing_names = source.map_or(MissingNames::Anywhere, |source| self.program[source].missing_names);
        let module = &mut self.program[self.scope.module];
        module.missing_names = module.missing_names.max(missing_names);
    }

    /// Reads the body of a module or a LET into the current block.
    pub(super) fn units(&mut self, units: &[ast::Unit]) {
        for unit in units {
            if let UnitKind::Definition(definition) = &unit.kind {
                self.scope.written.insert(definition.name.text.clone(), unit.span);
            }
        }
        for (at, unit) in units.iter().enumerate() {
            self.note_unit(unit);
            self.unit(unit, &units[at + 1..]);
        }
        for op in std::mem::take(&mut self.scope.block().awaited) {
            let op = &self.program[op];
            self.error(op.span, format!("`{}` is declared RECURSIVE, but is not defined", op.name));
        }
    }

    fn unit(&mut self, unit: &ast::Unit, later: &[ast::Unit]) {
        let defines = matches!(unit.kind, UnitKind::Definition(_) | UnitKind::Recursive(_) | UnitKind::Instance { .. });
        if !defines && !self.scope.block().awaited.is_empty() {
            let message = "only definitions may stand between RECURSIVE and what it declares";
            self.error(unit.span, message);
        }
        match &unit.kind {
            UnitKind::Variables(names) => {
                names.iter().for_each(|name| _ = self.declare(name, 0, Kind::Variable));
            }
            UnitKind::Constants(decls) => {
                decls.iter().for_each(|decl| _ = self.declare(&decl.name, decl.arity, Kind::Constant));
            }
            UnitKind::Recursive(decls) => self.declare_recursive(decls, later),
            UnitKind::Definition(definition) => self.definition(definition),
            UnitKind::Instance { local, instance } => self.unnamed_instance(instance, !local),
            UnitKind::Assumption { axiom, name, body } => {
                let body = self.with_own_labels(|this| this.expr(body));
                let op = self.assertion(name.as_ref(), unit.span, Kind::Assumption, body);
                self.program[self.scope.module].assumptions.extend((!axiom).then_some(op));
            }
            UnitKind::Theorem { name, body } => {
                self.scope.unknown = Unknown::InTheorem;
                let body = self.with_own_labels(|this| this.statement(body));
                self.scope.unknown = Unknown::Error;
                self.assertion(name.as_ref(), unit.span, Kind::Theorem, body);
            }
            UnitKind::Module(tree) => self.add_inner_module(tree),
        }
    }

    /// RECURSIVE cannot say which parameters are operators, so that is read from the definitions.
    fn declare_recursive(&mut self, decls: &[ast::OpDecl], later: &[ast::Unit]) {
        for decl in decls {
            let op = self.declare(&decl.name, decl.arity, Kind::Recursive);
            self.scope.block().awaited.insert(op);
            let params = later.iter().find_map(|unit| match &unit.kind {
                UnitKind::Definition(def) if def.name.text == decl.name.text => Some(&def.params),
                _ => None,
            });
            if let Some(params) = params.filter(|params| params.len() == decl.arity) {
                let arities: Vec<_> = params.iter().map(|param| param.arity).collect();
                self.program[op].params = self.program.anonymous_params(&arities);
            }
        }
    }

    fn declare(&mut self, name: &Ident, arity: usize, kind: Kind) -> OpId {
        let op = self.new_op(&name.text, name.span, kind, Meaning::None);
        self.program[op].params = self.program.anonymous_params(&vec![0; arity]);
        self.scope.block().ops.push(op);
        let clash = if kind == Kind::Recursive { Clash::Error } else { Clash::Warning };
        self.define(name, Symbol::op(op), true, clash);
        op
    }

    fn assertion(&mut self, name: Option<&Ident>, span: Span, kind: Kind, body: Term) -> OpId {
        let (text, span) = name.map_or(("", span), |name| (&name.text, name.span));
        let op = self.new_op(text, span, kind, Meaning::Term(body));
        if let Some(name) = name {
            self.define(name, Symbol::op(op), true, Clash::Warning);
        }
        op
    }

    fn statement(&mut self, statement: &Statement) -> Term {
        let claim = match statement {
            Statement::Expr(expr) => return self.expr(expr),
            Statement::AssumeProve(claim) => claim,
        };
        let declares = claim.hypotheses.iter().any(|h| matches!(h, Hypothesis::New { .. }));
        let resolve = |this: &mut Self| {
            let mut parts: Vec<_> = claim.hypotheses.iter().filter_map(|h| this.hypothesis(h)).collect();
            parts.push(this.expr(&claim.goal));
            Term::new(Form::AssumeProve { declares }, parts, claim.span)
        };
        let Some(label) = &claim.label else {
            return deep(|| self.scoped(resolve));
        };
        let body = deep(|| self.with_own_labels(resolve));
        Term::new(Form::Label(label.text.clone(), Vec::new()), vec![body], claim.span)
    }

    fn hypothesis(&mut self, hypothesis: &Hypothesis) -> Option<Term> {
        match hypothesis {
            Hypothesis::Statement(statement) => Some(self.statement(statement)),
            Hypothesis::New { decl, set, .. } => {
                let set = set.as_ref().map(|set| self.expr(set));
                self.bind(&decl.name, decl.arity, false);
                set
            }
        }
    }

    fn add_inner_module(&mut self, tree: &ast::Module) {
        let (current, name) = (self.scope.module, &tree.name);
        let mut extended = self.program[current].extends.iter().copied();
        let namesake = extended.find(|&module| self.program[module].name == name.text);
        if let Some(namesake) = namesake.or_else(|| self.inner_module(&name.text)) {
            let error = semantic(name.span, format!("there is already a module `{}`", name.text));
            self.report(error.related(self.program[namesake].span, "first defined here"));
        }
        let outer = [&self.scope.outer[..], &[current]].concat();
        let inner = deep(|| self.module(tree, self.program[current].built_in, outer));
        self.program[current].inner.push(inner);
        self.program[current].uses.push(inner);
    }
}
