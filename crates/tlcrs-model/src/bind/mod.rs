//! Binds a checked spec to a config.

mod goals;
mod java_overrides;
mod overrides;
mod redirect;
mod reference;

use crate::diagnostic::did_you_mean;
use crate::instantiate::Instantiator;
use crate::level_check::check_levels;
use crate::loader::Loaded;
use crate::order::{self, Names};
use crate::program::{Kind, ModuleId, OpId, Program, Symbol};
use crate::resolve::{Resolver, Unknown};
use crate::term::Callee;
use crate::{Body, Class, ConfigFile, DefId, Diagnostic, Extras, Failure, Level, Levels, Model, Span};
use redirect::Redirects;
use reference::Reference;
use tlcrs_syntax::ast::Vocabulary;
use tlcrs_syntax::config::keyword_resembling;

pub(crate) struct ConfigBinder {
    resolver: Resolver,
    root: ModuleId,
    redirects: Redirects,
    /// The strings and model values of the config, which come first in the order of strings.
    names: Names,
    /// The model values among them.
    model_values: Names,
    /// The words of the caller's expressions.
    vocabularies: Vec<Vocabulary>,
    /// The constants that the config replaces with `<-`, each with the span of its replacement.
    must_be_constant: Vec<(OpId, Span)>,
    /// Whether the model is only to be read, so that it needs no behaviour and no values.
    is_open: bool,
}

fn config_error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Class::Config, span, message)
}

impl ConfigBinder {
    pub fn new(mut resolver: Resolver, root: ModuleId) -> Self {
        resolver.diagnostics.append(&mut resolver.unsupported);
        Self {
            resolver,
            root,
            redirects: Redirects::default(),
            names: Names::default(),
            model_values: Names::default(),
            vocabularies: Vec::new(),
            must_be_constant: Vec::new(),
            is_open: false,
        }
    }

    /// The model of the whole spec with no config. Its constants have no values.
    pub fn open_model(self) -> Result<Model, Failure> {
        Self { is_open: true, ..self }.model(&ConfigFile::default(), &Extras::default())
    }

    /// The model of the whole spec. It has every definition of the user's modules that the root
    /// extends, since TLC evaluates the constant ones whether or not they are used.
    pub fn model(mut self, config: &ConfigFile, extras: &Extras) -> Result<Model, Failure> {
        let mut goals = if self.is_open { Vec::new() } else { self.goals(config, extras) };
        self.apply_constants(config, extras);
        for goal in &mut goals {
            self.redirects.follow(&mut goal.target);
        }
        let (mut model, _) = self.build(|program, root, instantiator| {
            for module in program.extension(root) {
                let module = &program[module];
                for &id in &module.ops {
                    let op = &program[id];
                    if op.kind != Kind::Variable && module.built_in.is_none() {
                        instantiator.root_def(&[], id);
                    }
                }
                for body in module.assumptions.iter().filter_map(|&op| program[op].body()) {
                    let assumption = instantiator.root_expr(body);
                    instantiator.model.assumptions.push(assumption);
                }
            }
            goals.into_iter().map(|goal| goal.add_to(instantiator)).collect()
        })?;
        model.config.check_deadlock = config.check_deadlock;
        Ok(model)
    }

    /// The model of what one expression reaches.
    pub fn lone_model(mut self, config: &ConfigFile, extras: &Extras, text: &str) -> Result<(Model, DefId), Failure> {
        let op = self.expression("expression", text, Unknown::Error);
        self.apply_constants(config, extras);
        let (model, goals) =
            self.build(|_, _, instantiator| Vec::from_iter(op.map(|op| instantiator.root_def(&[], op))))?;
        Ok((model, *goals.first().expect("an expression that does not parse is an error")))
    }

    /// Makes a model of the definitions that `reach` instantiates. `reach` returns those to be checked.
    fn build(
        mut self,
        reach: impl FnOnce(&Program, ModuleId, &mut Instantiator<'_>) -> Vec<DefId>,
    ) -> Result<(Model, Vec<DefId>), Failure> {
        self.resolver.finish()?;
        let (program, sources) = (&self.resolver.program, &self.resolver.loader.map);
        let variables = order::variables(program, self.root);
        let text_length = sources.iter().map(|(_, source)| source.text.len()).sum();
        let mut instantiator = Instantiator::new(program, self.root, &variables, text_length);
        let reached = reach(program, self.root, &mut instantiator);
        let replaced = self.must_be_constant.iter().map(|&(op, span)| Some((instantiator.copy_of(op)?, span)));
        let replaced: Vec<_> = replaced.flatten().collect();
        let Instantiator { mut model, errors, .. } = instantiator;
        let java = java_overrides::refusals(&self.resolver, &model, &reached);
        let constants = if self.is_open { Vec::new() } else { constant_errors(&model, &replaced) };
        self.resolver.diagnostics.extend(errors.into_iter().chain(constants).chain(java));
        self.resolver.finish()?;
        model.names = order::names(program, self.root, self.names, &self.vocabularies, &model);
        model.model_values = self.model_values.into_iter().collect();
        model.root = program[self.root].name.clone();
        model.sources = self.resolver.loader.map;
        model.files = self.resolver.loader.sources;
        model.warnings = self.resolver.diagnostics;
        Ok((model, reached))
    }

    fn apply_constants(&mut self, config: &ConfigFile, extras: &Extras) {
        // The caller's strings come before the config's in the order of strings.
        let extra = extras.constants.iter().filter_map(|(name, text)| self.extra_change(name, text));
        let extra: Vec<_> = extra.collect();
        let mut changes = self.config_changes(config);
        changes.extend(extra);
        // Entries with `[Module]` go first, so that an instance keeps their effect even if another entry
        // replaces the root module's definition.
        changes.sort_by_cached_key(|target, _| !target.scoped);
        for (target, (change, span)) in changes {
            self.apply(target, change, span);
        }
        self.redirects.apply(&mut self.resolver.program);
    }

    fn program(&self) -> &Program {
        &self.resolver.program
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.resolver.diagnostics.push(diagnostic);
    }

    fn or_report<T>(&mut self, result: Loaded<T>) -> Option<T> {
        result.map_err(|error| self.report(*error)).ok()
    }

    /// Parses, resolves and level-checks an expression from the caller.
    fn expression(&mut self, name: &str, text: &str, unknown: Unknown) -> Option<OpId> {
        let parsed = self.resolver.loader.expression(&format!("<{name}>"), text);
        let parsed = self.or_report(parsed)?;
        let (ops, imports) = (self.program().ops.len(), self.program().imports.len());
        let op = self.resolver.lone_expression(self.root, name, &parsed.expr, unknown);
        let errors = check_levels(self.program(), ops, imports);
        self.resolver.diagnostics.extend(errors);
        self.vocabularies.push(parsed.vocabulary);
        Some(op)
    }

    /// The user's module of this name, or else the built-in one.
    fn module_named(&self, name: &str) -> Option<ModuleId> {
        let modules = self.program().modules.iter().zip((0..).map(ModuleId));
        let named = modules.filter(|(module, _)| module.name == name);
        named.min_by_key(|(module, _)| module.built_in.is_some()).map(|(_, id)| id)
    }

    /// The constant or definition that `Name` or `I!Name` means in a module.
    fn lookup(&self, module: ModuleId, name: &str, span: Option<Span>) -> Loaded<Reference> {
        let program = self.program();
        let mut path = name.split('!');
        let first = path.next().and_then(|first| program[module].symbols.get(first));
        let step = |symbol: Symbol, member| match symbol {
            Symbol::Instance(via, import) if program[import].params.is_empty() => program.member(&via, import, member),
            _ => None,
        };
        let error = match first.and_then(|entry| path.try_fold(entry.symbol.clone(), step)) {
            Some(Symbol::Callee(Callee::Op(via, op))) if program[op].kind != Kind::Variable => {
                return Ok(Reference { via, op });
            }
            Some(Symbol::Callee(_)) => config_error(span, format!("`{name}` is a variable")),
            Some(_) => config_error(span, format!("`{name}` is an instance")),
            None => config_error(span, format!("the module `{}` does not define `{name}`", program[module].name))
                .hint(self.resolver.wants_hint().then(|| self.hint_for(module, name)).flatten()),
        };
        Err(error.into())
    }

    fn hint_for(&self, module: ModuleId, name: &str) -> Option<String> {
        let program = self.program();
        let keyword = || keyword_resembling(name).map(|keyword| format!("did you mean `{keyword}`?"));
        did_you_mean(name, program[module].symbols.keys().map(|key| &**key)).or_else(keyword)
    }
}

/// The constants that have no value, and those among `replaced` whose value is not constant.
fn constant_errors(model: &Model, replaced: &[(DefId, Span)]) -> Vec<Diagnostic> {
    let unassigned = model.defs.iter().filter(|def| matches!(def.body, Body::Unassigned));
    let mut errors = Vec::from_iter(unassigned.map(|def| {
        let (name, entry) = (&def.name, if def.params.is_empty() { "= value" } else { "<- Definition" });
        config_error(def.span, format!("the constant `{name}` has no value"))
            .hint(format!("add `CONSTANT {name} {entry}` to the config"))
    }));
    if !replaced.is_empty() {
        let levels = Levels::new(model);
        let varying = replaced.iter().filter(|(def, _)| levels.of_def(*def) > Level::Constant);
        errors.extend(varying.map(|&(def, span)| {
            let name = &model.defs[def.index()].name;
            config_error(span, format!("this depends on variables, so it cannot replace the constant `{name}`"))
        }));
    }
    errors
}
