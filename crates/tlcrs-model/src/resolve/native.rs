//! Which definitions are native. In a user's copy of a library module, their own text counts unless
//! it is a published one or only a placeholder.

use super::Resolver;
use crate::library::{Library, is_native};
use crate::program::Symbol;
use crate::term::Callee;
use crate::{Diagnostic, WarningKind, published};
use tlcrs_syntax::ast::{Definition, DefinitionBody, Expr, ExprKind};

impl Resolver {
    /// Decides whether a definition is native, and notes what later decisions need to know of it.
    pub(super) fn decide_native(&mut self, definition: &Definition) -> bool {
        let module = &self.program[self.scope.module];
        if module.built_in.is_some() {
            return is_native(definition);
        }
        let Some(row) = Library::find(&module.name).filter(|_| !self.scope.in_let() && !module.is_inner) else {
            return false;
        };
        let name = &definition.name;
        let is_published = self.is_published(definition);
        let is_placeholder = matches!(&definition.body, DefinitionBody::Operator(body) if is_placeholder(body));
        let has_native = self.loader.sources.built_in.overrides(row, definition);
        if is_published || is_placeholder && has_native {
            self.published.insert(name.span);
        }
        if is_placeholder {
            self.placeholders.insert(name.span);
        }
        if has_native && !is_published {
            let message = match is_placeholder {
                true => {
                    format!("`{}` looks like a placeholder, so the built-in operator is used, as in TLC", name.text)
                }
                false => format!("your definition of `{}` is used, where TLC may use its built-in one", name.text),
            };
            let hint = format!("if the module is your own, give it another name than `{}`", module.name);
            self.report(Diagnostic::warning(WarningKind::LibraryNamesake, name.span, message).hint(hint));
        }
        has_native && (is_published || is_placeholder)
    }

    /// Whether a definition has a published text, and so has all that it calls.
    fn is_published(&self, definition: &Definition) -> bool {
        let (span, name) = (definition.span, &definition.name.text);
        let text = &self.loader.map.get(span.file).text[span.start as usize..span.end as usize];
        published::is_definition(&self.program[self.scope.module].name, name, text)
            && !published::tokens(text).iter().any(|token| token != name && self.is_users_own(token))
    }

    /// Whether a name in scope has a meaning that the user gave it.
    fn is_users_own(&self, name: &str) -> bool {
        self.lookup(name).is_some_and(|entry| match entry.symbol {
            Symbol::Callee(Callee::Op(_, op)) => {
                let op = &self.program[op];
                self.program[op.module].built_in.is_none() && !self.published.contains(&op.span)
            }
            _ => !self.published.contains(&entry.span),
        })
    }
}

/// Whether a body only stands in for Java: it is `TRUE`, or a CHOOSE that could never be evaluated.
fn is_placeholder(body: &Expr) -> bool {
    let is_name =
        |expr: &Expr, names: &[&str]| matches!(&expr.kind, ExprKind::Name(call) if names.contains(&&*call.name.text));
    match &body.kind {
        ExprKind::Paren(inner) => is_placeholder(inner),
        ExprKind::Choose(bound, _) => bound.set.as_ref().is_none_or(|set| is_name(set, &["Nat", "Int", "STRING"])),
        _ => is_name(body, &["TRUE"]),
    }
}
