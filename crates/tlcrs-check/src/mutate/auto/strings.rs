//! The strings that the spec compares with, or stores in, each variable and field.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use tlcrs_syntax::Span;
use tlcrs_syntax::ast::{Expr, ExprKind, UpdateStep};

use crate::mutate::{Original, tree};

/// Without a limit, a PlusCal translation would have a mutant for each pair of its labels.
const MOST_ALTERNATIVES: usize = 4;

#[derive(Default)]
pub struct Strings<'t> {
    /// By the name of a variable or field.
    pools: IndexMap<&'t str, IndexSet<&'t str>>,
    owners: HashMap<Span, &'t str>,
}

impl<'t> Strings<'t> {
    pub fn new(original: &'t Original) -> Self {
        let mut strings = Self::default();
        for defined in &original.definitions {
            tree::bodies(&defined.syntax).into_iter().for_each(|body| strings.gather(body, None));
        }
        strings
    }

    /// What could stand in place of this literal. One that has no owner, or is its owner's only
    /// string, takes the smallest pool that has it and others.
    pub fn alternatives(&self, text: &str, span: Span) -> Vec<&'t str> {
        let fits = |pool: &&IndexSet<&str>| pool.len() > 1 && pool.contains(text);
        let own = self.owners.get(&span).map(|owner| &self.pools[owner]).filter(fits);
        let Some(pool) = own.or_else(|| self.pools.values().filter(fits).min_by_key(|pool| pool.len())) else {
            return Vec::new();
        };
        let following = pool.iter().cycle().skip_while(|other| **other != text).skip(1);
        following.take(MOST_ALTERNATIVES.min(pool.len() - 1)).copied().collect()
    }

    /// `owner` is the variable or field that the expression's value is for.
    fn gather(&mut self, expr: &'t Expr, owner: Option<&'t str>) {
        use ExprKind::*;
        match &expr.kind {
            String(text) => {
                if let Some(owner) = owner {
                    self.pools.entry(owner).or_default().insert(text);
                    self.owners.insert(expr.span, owner);
                }
            }
            Infix(left, rest) if matches!(&*rest[0].0.text, "=" | "/=" | "\\in" | "\\notin" | "\\subseteq") => {
                self.gather(left, holder(&rest[0].1));
                self.gather(&rest[0].1, holder(left));
            }
            Record(fields) | RecordSet(fields) => {
                fields.iter().for_each(|(field, value)| self.gather(value, Some(&field.text)));
            }
            Except(function, updates) => {
                self.gather(function, owner);
                for update in updates {
                    let field = update.path.iter().rev().find_map(|step| match step {
                        UpdateStep::Field(field) => Some(&*field.text),
                        UpdateStep::Index(_) => None,
                    });
                    self.gather(&update.value, field.or(holder(function)).or(owner));
                }
            }
            // The last part gives the value, and the others are sets of arguments, or definitions.
            Function(..) | FunctionSet(..) | Let(..) | SetMap(..) => {
                let parts = tree::children(expr);
                for (index, part) in parts.iter().enumerate() {
                    self.gather(part, owner.filter(|_| index + 1 == parts.len()));
                }
            }
            Apply(..) | Quantified(..) | Junction(_) => {
                tree::children(expr).into_iter().for_each(|part| self.gather(part, None));
            }
            _ => tree::children(expr).into_iter().for_each(|part| self.gather(part, owner)),
        }
    }
}

/// The variable or field whose value an expression reads: `type` for `m.type`, `pc` for `pc'[p]`.
fn holder(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(call) => Some(&call.name.text),
        ExprKind::Field(_, field) => Some(&field.text),
        ExprKind::Apply(inner, _) | ExprKind::Paren(inner) | ExprKind::Postfix(inner, _) => holder(inner),
        _ => None,
    }
}
