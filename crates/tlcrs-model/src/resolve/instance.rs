//! INSTANCE statements.

use super::scope::Clash;
use super::{ImpliedSubstitution, Resolver, invalid, semantic};
use crate::diagnostic::{arguments, did_you_mean};
use crate::program::{BinderId, Entry, Import, ImportId, Kind, Meaning, MissingNames, ModuleId, OpId, Symbol};
use crate::{Origin, Span};
use ahash::AHashMap;
use tlcrs_syntax::ast::{self, Definition, ExprKind, Ident};

impl Resolver {
    pub(super) fn named_instance(&mut self, definition: &Definition, instance: &ast::Instance) {
        let import = self.with_own_labels(|this| {
            let params = this.params(&definition.params);
            this.import(Some(&definition.name), params, instance)
        });
        let symbol = import.map_or(Symbol::Broken, |import| Symbol::Instance(Vec::new(), import));
        self.define(&definition.name, symbol, !definition.local, Clash::Warning);
    }

    pub(super) fn unnamed_instance(&mut self, instance: &ast::Instance, exported: bool) {
        let import = self.with_own_labels(|this| this.import(None, Vec::new(), instance));
        self.inherit_missing_names(import.map(|import| self.program[import].module));
        let Some(import) = import else { return };
        let offered = self.program[self.program[import].module].symbols.iter();
        let members = offered.filter_map(|(name, entry)| {
            let symbol = self.program.member(&[], import, name)?;
            let span = entry.span;
            Some((
                name.clone(),
                Entry {
                    symbol,
                    span,
                    exported,
                    is_overridable: entry.is_overridable || self.is_versioned(self.program[import].module),
                },
            ))
        });
        for (name, entry) in members.collect::<Vec<_>>() {
            self.introduce(name, entry, instance.module.span, Clash::Warning);
        }
    }

    fn import(&mut self, name: Option<&Ident>, params: Vec<BinderId>, instance: &ast::Instance) -> Option<ImportId> {
        let module = self.find_module(&instance.module, false)?;
        self.note_module(&instance.module, module);
        self.program[self.scope.module].uses.push(module);
        let written = self.written_substitutes(module, instance);
        let declared: Vec<_> = self.program.declarations(module).collect();
        let substitutes = declared.into_iter().map(|declared| {
            let written = written.get(&declared).copied();
            (declared, self.substitute(declared, written, &params, instance))
        });
        let substitutes = substitutes.collect();
        let import = self.program.add_import(Import {
            name: name.map(|name| name.text.clone()),
            module,
            params,
            substitutes,
            span: instance.span,
            nested: self.scope.in_let(),
        });
        self.scope.block().imports.push(import);
        Some(import)
    }

    fn written_substitutes<'t>(
        &mut self,
        module: ModuleId,
        instance: &'t ast::Instance,
    ) -> AHashMap<OpId, &'t ast::Expr> {
        let mut written = AHashMap::new();
        for (name, expr) in &instance.substitutions {
            self.note_member(module, name);
            let entry = self.program[module].symbols.get(name.text.as_str());
            match entry.and_then(|entry| self.program.declaration(&entry.symbol)) {
                Some(declared) if written.insert(declared, expr).is_some() => {
                    self.error(name.span, format!("`{}` is replaced twice", name.text));
                }
                None if self.program[module].missing_names != MissingNames::Anywhere => {
                    self.report_undeclared(module, name)
                }
                _ => {}
            }
        }
        written
    }

    fn report_undeclared(&mut self, module: ModuleId, name: &Ident) {
        let declared = self.program.declarations(module).map(|op| self.program[op].name.as_str());
        let hint = self.wants_hint().then(|| did_you_mean(&name.text, declared)).flatten();
        let module = &self.program[module].name;
        let message = format!("the module `{module}` has no constant or variable `{}`", name.text);
        self.report(semantic(name.span, message).hint(hint));
    }

    /// The definition that replaces a constant or a variable.
    fn substitute(
        &mut self,
        declared: OpId,
        written: Option<&ast::Expr>,
        params: &[BinderId],
        instance: &ast::Instance,
    ) -> OpId {
        let name = self.program[declared].name.clone();
        let arity = self.program[declared].params.len();
        let implied = written.is_none().then(|| self.namesake(declared, instance)).flatten();
        let (own_params, body) = match written.or(implied.as_ref()) {
            None => (Vec::new(), invalid(instance.span)),
            Some(expr) if arity == 0 => (Vec::new(), self.expr(expr)),
            Some(expr) => self.operator_as_body(expr, arity),
        };
        let op = self.new_op(&name, body.span, Kind::Definition, Meaning::Term(body));
        self.program[op].params = [params, &own_params].concat();
        self.program[op].origin = Origin::Substitution;
        if self.scope.in_let() {
            self.scope.block().ops.push(op);
        }
        op
    }

    /// What WITH leaves out is replaced by whatever has its name here.
    fn namesake(&mut self, declared: OpId, instance: &ast::Instance) -> Option<ast::Expr> {
        let (module, declared) = (&instance.module, &self.program[declared]);
        let (name, arity) = (declared.name.clone(), declared.params.len());
        if let Some(entry) = self.lookup(&name) {
            let first_substitution = instance.substitutions.first().map(|(name, _)| name.span);
            let (declared, namesake, statement) = (declared.span, entry.span, instance.span);
            self.note(|record| {
                record.implied.push(ImpliedSubstitution { declared, namesake, statement, first_substitution })
            });
            return Some(name_expr(name, module.span));
        }
        if !self.scope.modules().any(|module| self.may_lack_names(module)) {
            let message = format!("nothing replaces `{name}` of the module `{}`", module.text);
            let hint = match arity {
                0 => format!("add `WITH {name} <- ...`, or define `{name}` before this"),
                _ => format!("add `WITH {name} <- Op`, where Op takes {}", arguments(arity)),
            };
            self.report(semantic(module.span, message).hint(hint));
        }
        None
    }
}

fn name_expr(text: String, span: Span) -> ast::Expr {
    let call = ast::Call { name: Ident { text, span }, args: Vec::new(), span };
    ast::Expr { kind: ExprKind::Name(call), span }
}
