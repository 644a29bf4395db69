//! The sections of a config that name what to check.

use super::{Binder, Reference, misfit};
use crate::instantiate::Instantiator;
use crate::program::{Kind, OpId};
use crate::resolve::Unknown;
use crate::{Class, Config, ConfigFile, Diagnostic, Extras, Named, Span};
use tlcrs_syntax::ast::Ident;

/// A definition that the config names, and how it enters the model's [`Config`].
pub(super) struct Goal {
    name: String,
    span: Span,
    pub target: Reference,
    place: Place,
}

type Place = fn(&mut Config, Named);

impl Goal {
    pub fn add_to(self, instantiator: &mut Instantiator<'_>) {
        let def = instantiator.root_def(&self.target.via, self.target.op);
        let Self { name, span, place, .. } = self;
        place(&mut instantiator.model.config, Named { name, def, span });
    }
}

const INVARIANT: Place = |config, named| config.invariants.push(named);
const POSTCONDITION: Place = |config, named| config.postconditions.push(named);

impl Binder {
    pub(super) fn goals(&mut self, config: &ConfigFile, extras: &Extras) -> Vec<Goal> {
        self.check_sections(config);
        self.require_behaviour(config, extras);
        let sections: [(&[Ident], Place); 11] = [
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
        ];
        let mut goals = Vec::new();
        for (names, place) in sections {
            goals.extend(names.iter().filter_map(|name| self.named_goal(name, place)));
        }
        for text in &extras.invariants {
            goals.extend(self.written_goal("invariant", text, INVARIANT));
        }
        for text in &extras.postconditions {
            let goal = self.goal_in_module(text, POSTCONDITION);
            goals.extend(goal.or_else(|| self.written_goal("postcondition", text, POSTCONDITION)));
        }
        goals
    }

    fn check_sections(&mut self, config: &ConfigFile) {
        if let (Some(_), Some(other)) = (&config.specification, config.init.as_ref().or(config.next.as_ref())) {
            self.report(misfit(other.span, "a config has either SPECIFICATION, or INIT and NEXT, but not both"));
        }
        let experimental = [
            ("_PERIODIC", config.periodic.as_ref()),
            ("_RL_REWARD", config.rl_reward.as_ref()),
            ("_POSSIBLE", config.possible.first()),
        ];
        for (keyword, name) in experimental {
            if let Some(name) = name {
                self.report(Diagnostic::new(Class::Unsupported, name.span, format!("{keyword} is not supported")));
            }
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
        let check = config.invariants.iter().chain(&config.properties).next();
        let span = check.map(|name| name.span).or(variable.map(|op| program[op].span));
        if span.is_some() || !extras.invariants.is_empty() {
            let hint = "add `SPECIFICATION Spec`, or `INIT Init` and `NEXT Next`".to_owned();
            self.report(misfit(span, "the config names no behaviour to check").hint(hint));
        }
    }

    fn named_goal(&mut self, name: &Ident, place: Place) -> Option<Goal> {
        let target = self.keep(self.lookup(self.root, &name.text, Some(name.span)))?;
        if !self.program()[target.op].params.is_empty() {
            self.report(misfit(
                name.span,
                format!("`{}` takes arguments, so the config cannot name it here", name.text),
            ));
            return None;
        }
        let Ident { text: name, span } = name.clone();
        Some(Goal { name, span, target, place })
    }

    fn written_goal(&mut self, label: &str, text: &str, place: Place) -> Option<Goal> {
        let op = self.expression(label, text, Unknown::Error)?;
        self.resolver.program[op].name = text.to_owned();
        Some(self.unplaced_goal(text, Reference::direct(op), place))
    }

    /// `Module!Name`, for any module that the spec uses.
    fn goal_in_module(&self, text: &str, place: Place) -> Option<Goal> {
        let (module, name) = text.split_once('!')?;
        if self.program()[self.root].symbols.contains_key(module) {
            return None;
        }
        let target = self.lookup(self.module_named(module)?, name, None).ok()?;
        self.program()[target.op].params.is_empty().then(|| self.unplaced_goal(name, target, place))
    }

    /// A goal that no config names, located at its definition.
    fn unplaced_goal(&self, name: &str, target: Reference, place: Place) -> Goal {
        Goal { name: name.to_owned(), span: self.program()[target.op].span, target, place }
    }
}
