//! Definitions of operators and functions, in modules and in LETs.

use super::scope::{Block, Clash};
use super::{Resolver, semantic};
use crate::diagnostic::arguments;
use crate::program::{BinderId, Kind, Meaning, OpId, Symbol};
use crate::term::{Callee, Form, Quantifier, Term};
use crate::{Binding, Span};
use tlcrs_syntax::ast::{self, Definition, DefinitionBody};

impl Resolver {
    pub(super) fn definition(&mut self, definition: &Definition) {
        let is_native = self.decide_native(definition);
        match &definition.body {
            DefinitionBody::Operator(body) => self.operator(definition, body, is_native),
            DefinitionBody::Function(bounds, body) => self.function(definition, bounds, body),
            DefinitionBody::Instance(instance) => self.named_instance(definition, instance),
        }
    }

    pub(super) fn params(&mut self, params: &[ast::OpDecl]) -> Vec<BinderId> {
        params.iter().map(|param| self.bind(&param.name, param.arity, true)).collect()
    }

    fn operator(&mut self, definition: &Definition, body: &ast::Expr, is_native: bool) {
        let declared = self.claim_declared(definition);
        let (params, meaning) = self.with_own_labels(|this| {
            let params = this.params(&definition.params);
            match is_native {
                true => (params, Meaning::Native),
                false => (params, Meaning::Term(this.expr(body))),
            }
        });
        let op = declared.unwrap_or_else(|| self.add_definition(definition));
        self.program[op].params = params;
        self.program[op].meaning = meaning;
    }

    /// A function is in scope in its own body, but not in its domain.
    fn function(&mut self, definition: &Definition, bounds: &[ast::Bound], body: &ast::Expr) {
        let declared = self.claim_declared(definition);
        let mut args = self.with_own_labels(|this| this.domains(bounds));
        let op = declared.unwrap_or_else(|| self.add_definition(definition));
        let groups = self.with_own_labels(|this| {
            let groups = this.groups(bounds);
            args.push(this.expr(body));
            groups
        });
        let form = Form::Bind(Quantifier::Plain(Binding::Function), groups);
        self.program[op].meaning = Meaning::Function(Term::new(form, args, definition.span));
    }

    fn add_definition(&mut self, definition: &Definition) -> OpId {
        let name = &definition.name;
        let op = self.new_op(&name.text, name.span, Kind::Definition, Meaning::None);
        self.scope.block().ops.push(op);
        self.define(name, Symbol::op(op), !definition.local, Clash::Error);
        op
    }

    /// The RECURSIVE declaration that this definition fulfils, if there is one.
    fn claim_declared(&mut self, definition: &Definition) -> Option<OpId> {
        let name = &definition.name;
        let Symbol::Callee(Callee::Op(_, op)) = self.lookup(&name.text)?.symbol else {
            return None;
        };
        if !self.scope.block().awaited.remove(&op) {
            return None;
        }
        let declared = self.program[op].params.len();
        if definition.params.len() != declared {
            let message = format!("RECURSIVE declares `{}` with {}", name.text, arguments(declared));
            self.report(semantic(name.span, message).related(self.program[op].span, "declared here"));
            // Calls so far have the declared arity, so the declaration keeps it.
            return Some(self.new_op(&name.text, name.span, Kind::Definition, Meaning::None));
        }
        self.program[op].span = name.span;
        if let Some(entry) = self.program[self.scope.module].symbols.get_mut(name.text.as_str()) {
            entry.exported = !definition.local;
        }
        Some(op)
    }

    pub(super) fn let_in(&mut self, units: &[ast::Unit], body: &ast::Expr, span: Span) -> Term {
        self.scoped(|this| {
            this.scope.blocks.push(Block::default());
            this.units(units);
            let block = this.scope.blocks.pop().expect("it was just pushed");
            Term::new(Form::Let(block.ops, block.imports), vec![this.expr(body)], span)
        })
    }
}
