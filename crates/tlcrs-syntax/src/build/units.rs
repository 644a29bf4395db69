//! Modules, declarations and definitions.

use super::Builder;
use crate::ast::{Definition, DefinitionBody, Ident, Instance, Module, OpDecl, Unit, UnitKind, Vocabulary};
use crate::grammar::{Pair, Pairs, Result, Rule, next, next_if};
use crate::{Span, SyntaxError};

impl<'t> Builder<'t> {
    pub fn module(&mut self, pair: Pair<'t>) -> Result<Module> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let name = self.ident(&next(&mut parts));
        let extends = next_if(&mut parts, Rule::extends).map_or_else(Vec::new, |list| self.idents(list));
        Ok(Module { name, extends, units: self.units(parts)?, vocabulary: Vocabulary::default(), span })
    }

    pub fn units(&mut self, parts: Pairs<'t>) -> Result<Vec<Unit>> {
        let mut units = Vec::new();
        for part in parts {
            match part.as_rule() {
                Rule::module_end => {}
                Rule::use_or_hide => self.check_dropped(part)?,
                _ => units.push(self.unit(part)?),
            }
        }
        Ok(units)
    }

    pub(super) fn unit(&mut self, pair: Pair<'t>) -> Result<Unit> {
        let start = self.span(&pair);
        let local = pair.as_rule() == Rule::local;
        let pair = if local { next(&mut pair.into_inner()) } else { pair };
        let (end, kind) = match pair.as_rule() {
            Rule::definition => {
                let definition = self.definition(pair, local)?;
                (definition.span, UnitKind::Definition(definition))
            }
            Rule::instance => {
                let instance = self.instance(pair)?;
                (instance.span, UnitKind::Instance { local, instance })
            }
            Rule::variables => (self.last_part(&pair), UnitKind::Variables(self.idents(pair))),
            Rule::constants => (self.last_part(&pair), UnitKind::Constants(self.op_decls(pair))),
            Rule::recursive => (self.last_part(&pair), UnitKind::Recursive(self.op_decls(pair))),
            Rule::assumption => self.assumption(pair)?,
            Rule::theorem => self.theorem(pair)?,
            _ => (start, UnitKind::Module(Box::new(self.nested(start, |this| this.module(pair))?))),
        };
        Ok(Unit { kind, span: start.to(end) })
    }

    fn last_part(&self, list: &Pair) -> Span {
        self.span(&next(&mut list.clone().into_inner().rev()))
    }

    pub(super) fn idents(&self, list: Pair) -> Vec<Ident> {
        list.into_inner().map(|name| self.ident(&name)).collect()
    }

    /// The name in `ASSUME Name == …` and the like.
    pub(super) fn given_name(&self, parts: &mut Pairs) -> Option<Ident> {
        next_if(parts, Rule::name).map(|name| self.ident(&name))
    }

    fn op_decls(&self, list: Pair) -> Vec<OpDecl> {
        list.into_inner().map(|decl| self.op_decl(decl)).collect()
    }

    pub(super) fn op_decl(&self, pair: Pair) -> OpDecl {
        let span = self.span(&pair);
        let parts = pair.into_inner();
        let arity = parts.len() - 1;
        let name = next(&mut parts.filter(|part| part.as_rule() != Rule::placeholder));
        OpDecl { name: self.declared_name(&name), arity, span }
    }

    fn declared_name(&self, pair: &Pair) -> Ident {
        if pair.as_rule() == Rule::prefix { self.prefix_name(pair) } else { self.ident(pair) }
    }

    fn assumption(&mut self, pair: Pair<'t>) -> Result<(Span, UnitKind)> {
        let axiom = pair.as_str().starts_with("AXIOM");
        let mut parts = pair.into_inner();
        let name = self.given_name(&mut parts);
        let body = self.expression(next(&mut parts))?;
        Ok((body.span, UnitKind::Assumption { axiom, name, body }))
    }

    fn definition(&mut self, pair: Pair<'t>, local: bool) -> Result<Definition> {
        let start = self.span(&pair);
        let mut parts = pair.into_inner();
        let right = next(&mut parts.by_ref().rev());
        let mut name = self.declared_name(&next(&mut parts));
        let (mut params, mut bounds) = (Vec::new(), None);
        for part in parts {
            match part.as_rule() {
                Rule::params => params = self.op_decls(part),
                Rule::indices => bounds = Some(self.bounds_with_sets(part.into_inner())?),
                Rule::name => params.push(plain_param(self.ident(&part))),
                // What stood before an infix or postfix operator was its first parameter.
                _ => params.push(plain_param(std::mem::replace(&mut name, self.ident(&part)))),
            }
        }
        let (end, body) = match (right.as_rule(), bounds) {
            (Rule::instance, None) => {
                let instance = self.instance(right)?;
                (instance.span, DefinitionBody::Instance(instance))
            }
            (Rule::instance, Some(_)) => {
                let message = "an instance takes its parameters in parentheses, not in `[ ]`";
                return Err(SyntaxError::new(name.span, message));
            }
            (_, bounds) => {
                let body = self.expression(right)?;
                let span = body.span;
                match bounds {
                    Some(bounds) => (span, DefinitionBody::Function(bounds, body)),
                    None => (span, DefinitionBody::Operator(body)),
                }
            }
        };
        Ok(Definition { local, name, params, body, span: start.to(end) })
    }

    fn instance(&mut self, pair: Pair<'t>) -> Result<Instance> {
        let start = self.span(&pair);
        let mut parts = pair.into_inner();
        let module = self.ident(&next(&mut parts));
        let mut span = start.to(module.span);
        let mut substitutions = Vec::new();
        for mut sides in parts.map(Pair::into_inner) {
            let parameter = self.ident(&next(&mut sides));
            let replacement = self.expression(next(&mut sides))?;
            span = span.to(replacement.span);
            substitutions.push((parameter, replacement));
        }
        Ok(Instance { module, substitutions, span })
    }
}

fn plain_param(name: Ident) -> OpDecl {
    OpDecl { span: name.span, name, arity: 0 }
}
