//! The sections of a config that name what to check.

use super::{ConfigBinder, Reference, config_error};
use crate::instantiate::Instantiator;
use crate::level_check::check_levels;
use crate::program::{Kind, ModuleId, OpId};
use crate::resolve::Unknown;
use crate::{Config, ConfigFile, DefId, Extras, Named, Span};
use tlcrs_syntax::ast::Ident;

/// A definition that the config names, and how it enters the model's [`Config`].
pub(super) struct Goal {
    name: String,
    span: Span,
    pub target: Reference,
    add: AddToConfig,
}

type AddToConfig = fn(&mut Config, Named);

impl Goal {
    pub fn add_to(self, instantiator: &mut Instantiator<'_>) -> DefId {
        let def = instantiator.root_def(&self.target.via, self.target.op);
        let Self { name, span, add, .. } = self;
        add(&mut instantiator.model.config, Named { name, def, span });
        def
    }
}

const INVARIANT: AddToConfig = |config, named| config.invariants.push(named);
const POSTCONDITION: AddToConfig = |config, named| config.postconditions.push(named);

impl ConfigBinder {
    pub(super) fn goals(&mut self, config: &ConfigFile, extras: &Extras) -> Vec<Goal> {
        self.check_sections(config);
        self.require_behaviour(config, extras);
        let sections: [(&[Ident], AddToConfig); 13] = [
            (config.specification.as_slice(), |c, named| c.specification = Some(named)),
            (config.init.as_slice(), |c, named| c.init = Some(named)),
            (config.next.as_slice(), |c, named| c.next = Some(named)),
            (config.view.as_slice(), |c, named| c.view = Some(named)),
            (config.symmetry.as_slice(), |c, named| c.symmetry = Some(named)),
            (config.alias.as_slice(), |c, named| c.alias = Some(named)),
            (&config.invariants, INVARIANT),
            (&config.properties, |c, named| c.properties.push(named)),
            (&config.constraints, |c, named| c.constraints.push(named)),
            (&config.action_constraints, |c, named| c.action_constraints.push(named)),
            (&config.postconditions, POSTCONDITION),
            (config.periodic.as_slice(), |c, named| c.periodic = Some(named)),
            (&config.possible, |c, named| c.possible.push(named)),
        ];
        let mut goals = Vec::new();
        for (names, add) in sections {
            goals.extend(names.iter().filter_map(|name| self.named_goal(name, add)));
        }
        for text in &extras.invariants {
            goals.extend(self.expression_goal("invariant", text, INVARIANT));
        }
        for text in &extras.reach {
            goals.extend(self.expression_goal("reach", text, |config, named| config.reach.push(named)));
        }
        for text in &extras.postconditions {
            goals.extend(self.postcondition(text));
        }
        let vocabularies = self.vocabularies.len();
        for text in &extras.expressions {
            let op = self.expression("expression", text, Unknown::OneOf(extras.model_values.clone()));
            let add: AddToConfig = |config, named| config.expressions.push(named);
            goals.extend(op.map(|op| self.goal_outside_config(text, Reference::direct(op), add)));
        }
        // Asking about a spec must not change the order of its strings, on which CHOOSE depends.
        self.vocabularies.truncate(vocabularies);
        goals
    }

    fn check_sections(&mut self, config: &ConfigFile) {
        if let (Some(_), Some(other)) = (&config.specification, config.init.as_ref().or(config.next.as_ref())) {
            self.report(config_error(other.span, "a config has either SPECIFICATION, or INIT and NEXT, but not both"));
        }
    }

    /// Without a behaviour nothing is searched, which must not read as a pass.
    fn require_behaviour(&mut self, config: &ConfigFile, extras: &Extras) {
        if config.specification.is_some() || config.init.is_some() || config.next.is_some() {
            return;
        }
        let program = self.program();
        let is_variable = |op: &OpId| program[*op].kind == Kind::Variable;
        let variable = program.declarations(self.root).find(is_variable);
        let check = config.invariants.iter().chain(&config.properties).chain(&config.possible).next();
        let span = check.map(|name| name.span).or(variable.map(|op| program[op].span));
        if span.is_some() || !extras.invariants.is_empty() || !extras.reach.is_empty() {
            let hint = "add `SPECIFICATION Spec`, or `INIT Init` and `NEXT Next`".to_owned();
            self.report(config_error(span, "the config names no behaviour to check").hint(hint));
        }
    }

    fn named_goal(&mut self, name: &Ident, add: AddToConfig) -> Option<Goal> {
        let target = self.or_report(self.lookup(self.root, &name.text, Some(name.span)))?;
        if !self.program()[target.op].params.is_empty() {
            self.report(config_error(
                name.span,
                format!("`{}` takes arguments, so the config cannot name it here", name.text),
            ));
            return None;
        }
        let Ident { text: name, span } = name.clone();
        Some(Goal { name, span, target, add })
    }

    fn expression_goal(&mut self, label: &str, text: &str, add: AddToConfig) -> Option<Goal> {
        let op = self.expression(label, text, Unknown::Error)?;
        self.resolver.program[op].name = text.to_owned();
        Some(self.goal_outside_config(text, Reference::direct(op), add))
    }

    /// An expression, or `Module!Name`. A module that the spec does not use is loaded for it.
    fn postcondition(&mut self, text: &str) -> Option<Goal> {
        let (module, name) = text.split_once('!').unwrap_or_default();
        let is_name = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name(module) || !is_name(name) || self.program()[self.root].symbols.contains_key(module) {
            return self.expression_goal("postcondition", text, POSTCONDITION);
        }
        let module = self.module_named(module).or_else(|| self.load_module(module))?;
        let target = self.or_report(self.lookup(module, name, None))?;
        if !self.program()[target.op].params.is_empty() {
            self.report(config_error(
                self.program()[target.op].span,
                format!("`{name}` takes arguments, so it cannot be a postcondition"),
            ));
            return None;
        }
        Some(self.goal_outside_config(name, target, POSTCONDITION))
    }

    /// Loads a module beside the spec's. It may not add constants or variables, which nothing gives a value.
    fn load_module(&mut self, name: &str) -> Option<ModuleId> {
        let parsed = self.resolver.loader.expression("<postcondition>", name);
        let name = Ident { text: name.to_owned(), span: self.or_report(parsed)?.expr.span };
        let (ops, imports) = (self.program().ops.len(), self.program().imports.len());
        let module = self.resolver.load_named(self.root, &name)?;
        let program = &self.resolver.program;
        let mut errors = check_levels(program, ops, imports);
        let own: Vec<_> = program.declarations(self.root).collect();
        errors.extend(program.declarations(module).filter(|op| !own.contains(op)).map(|op| {
            config_error(
                program[op].span,
                format!("the spec does not declare `{}`, so a postcondition's module cannot", program[op].name),
            )
        }));
        self.resolver.diagnostics.extend(errors);
        Some(module)
    }

    /// A goal that no config names, located at its definition.
    fn goal_outside_config(&self, name: &str, target: Reference, add: AddToConfig) -> Goal {
        Goal { name: name.to_owned(), span: self.program()[target.op].span, target, add }
    }
}
