//! Refuses a model that uses an operator which TLC would replace by Java. Its TLA+ text may only be a
//! placeholder, so checking that could pass where TLC fails.

use crate::java::{self, Override, Unreadable};
use crate::library::Library;
use crate::program::{Meaning, Module, Op, Symbol};
use crate::resolve::Resolver;
use crate::term::Callee;
use crate::{Body, Class, DefId, Diagnostic, ExprKind, Model, Operator, Origin, Span};
use ahash::AHashSet;
use std::path::Path;

/// The errors for what the ASSUMEs and the `goals` use.
pub(super) fn refusals(resolver: &Resolver, model: &Model, goals: &[DefId]) -> Vec<Diagnostic> {
    let (loader, modules) = (&resolver.loader, &resolver.program.modules);
    let mut errors = Vec::new();
    let mut overrides = java::registered(loader).unwrap_or_else(|error| {
        errors.push(unreadable(None, "the spec may have Java overrides", &error));
        Vec::new()
    });
    for module in modules.iter().filter(|module| module.built_in.is_none() && !module.is_inner) {
        match java::of_module(loader, &module.name) {
            Ok(found) => overrides.extend(found),
            Err(error) => {
                let subject = format!("the module `{}` has Java overrides", module.name);
                errors.push(unreadable(Some(module.span), &subject, &error));
            }
        }
    }
    let mut used = None;
    for java in &overrides {
        let named = modules.iter().filter(|module| module.name == java.module);
        for op in named.filter_map(|module| replaced(resolver, module, java)) {
            if !is_provided(resolver, op, &java.class)
                && used.get_or_insert_with(|| used_definitions(model, goals)).remove(&op.span)
            {
                let message = format!(
                    "`{}` of the module `{}` has a Java override in {}, which tlcrs cannot run",
                    op.name,
                    java.module,
                    java.class.display()
                );
                let hint = format!(
                    "replace it in the config, by `{} <- Definition`, or take the class away to check this text",
                    op.name
                );
                errors.push(Diagnostic::new(Class::Unsupported, op.span, message).hint(hint));
            }
        }
    }
    errors
}

fn unreadable(span: Option<Span>, subject: &str, error: &Unreadable) -> Diagnostic {
    let message = format!("{subject} in {}, which cannot be read: {}", error.class.display(), error.reason);
    Diagnostic::new(Class::Unsupported, span, message).hint("take the class away to check the TLA+ text".to_owned())
}

/// The operator that an override replaces. The module may have it from one that it extends.
fn replaced<'r>(resolver: &'r Resolver, module: &Module, java: &Override) -> Option<&'r Op> {
    let Symbol::Callee(Callee::Op(_, op)) = module.symbols.get(java.operator.as_str())?.symbol else {
        return None;
    };
    let op = &resolver.program[op];
    (!op.is_declared() && java.arity.is_none_or(|arity| arity == op.params.len())).then_some(op)
}

/// Whether the class is that of a library module, and we have the operator's meaning without it.
fn is_provided(resolver: &Resolver, op: &Op, class: &Path) -> bool {
    let Some(row) = class.file_stem().and_then(|name| Library::find(name.to_str()?)) else {
        return false;
    };
    if resolver.program[op.module].built_in.is_some() || matches!(op.meaning, Meaning::Native) {
        return true;
    }
    // The user has rewritten an operator of the library, and the class is the library's own.
    let is_packaged =
        class.parent().is_some_and(|folder| folder.ends_with("tlc2/overrides") || folder.ends_with("tlc2/module"));
    is_packaged && resolver.loader.sources.built_in.defines(row, &op.name) && !resolver.placeholders.contains(&op.span)
}

/// The names of the definitions that the ASSUMEs and the goals reach, less those that the config replaces.
fn used_definitions(model: &Model, goals: &[DefId]) -> AHashSet<Span> {
    let (mut defs, mut exprs, mut seen) = (goals.to_vec(), Vec::from_iter(&model.assumptions), AHashSet::new());
    loop {
        if let Some(expr) = exprs.pop() {
            if let ExprKind::Apply(Operator::Def(def), _)
            | ExprKind::Operator(Operator::Def(def))
            | ExprKind::Lambda(def) = expr.kind
            {
                defs.push(def);
            }
            expr.for_each_child(|child| exprs.push(child));
        } else if let Some(def) = defs.pop() {
            if seen.insert(def)
                && let Body::Expr(body) | Body::Function(body) = &model.defs[def.index()].body
            {
                exprs.push(body);
            }
        } else {
            let used = seen.into_iter().map(|def| &model.defs[def.index()]);
            return used.filter(|def| def.origin != Origin::Config).map(|def| def.span).collect();
        }
    }
}
