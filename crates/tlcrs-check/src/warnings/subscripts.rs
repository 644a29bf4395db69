//! A variable that is missing from a subscript such as `vars`.

use std::collections::{BTreeMap, BTreeSet};

use tlcrs_model::{Builtin, Closing, Expr, ExprKind, Span, VarId, WarningKind};

use super::outline::{Outline, enumeration, mentioned};
use crate::Diagnostic;

pub(super) fn warnings(outline: &Outline) -> Vec<Diagnostic> {
    let mut gaps = BTreeMap::new();
    let mut require = |subscript, wanted: BTreeSet<VarId>| {
        if let Some(missing) = missing(outline, subscript, wanted) {
            gaps.entry(outline.revealed(subscript).span).or_insert((subscript, missing));
        }
    };
    for spec in &outline.specs {
        let changed = outline.variables_under(spec.next, &[Builtin::Prime]);
        require(spec.subscript, changed.clone());
        for &[action, subscript] in &spec.fairness {
            // Fairness may watch fewer variables, but to no effect if its action changes none of them.
            let own = outline.variables_under(action, &[Builtin::Prime]);
            if is_named_vars(outline, subscript) {
                require(subscript, changed.clone());
            } else if own.is_disjoint(&outline.variables(subscript)) {
                require(subscript, own);
            }
        }
    }
    let config = &outline.model.config;
    let next = outline.next();
    for property in config.properties.iter().filter_map(|named| outline.body(named.def)) {
        outline.walk(property, |expr| {
            if let Some((next, subscript)) = next.zip(subscript_of(expr)).filter(|(_, it)| is_named_vars(outline, it)) {
                require(subscript, outline.variables_under(next, &[Builtin::Prime]));
            }
            true
        });
    }
    let own = gaps.into_iter().filter(|&(span, _)| outline.is_users(span) && !outline.is_generated(span));
    own.map(|(_, (subscript, missing))| warning(outline, subscript, &missing)).collect()
}

fn subscript_of(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Builtin(Builtin::StepOrStutter | Builtin::ChangingStep, args)
        | ExprKind::Closed(Closing::WeakFairness | Closing::StrongFairness, _, args) => args.get(1),
        _ => None,
    }
}

/// Whether it is the root module's own `vars`. That of a module which the root extends lists only its own.
fn is_named_vars(outline: &Outline, subscript: &Expr) -> bool {
    mentioned(subscript).map(|id| outline.def(id)).is_some_and(|def| {
        let is_declared_there = |variable: &tlcrs_model::Variable| variable.span.file == def.span.file;
        def.name.eq_ignore_ascii_case("vars")
            && def.instance.is_none()
            && outline.model.variables.iter().all(is_declared_there)
    })
}

/// The names of the wanted variables that a subscript lacks, if it lacks any and is fully known.
fn missing<'m>(outline: &Outline<'m>, subscript: &'m Expr, wanted: BTreeSet<VarId>) -> Option<Vec<&'m str>> {
    let mut is_known = true;
    outline.walk(subscript, |expr| {
        is_known &= !matches!(expr.kind, ExprKind::Local(_));
        true
    });
    let has = outline.variables(subscript);
    let names: Vec<_> = wanted.difference(&has).map(|id| outline.model.variables[id.index()].name.as_str()).collect();
    (is_known && !names.is_empty()).then_some(names)
}

fn warning<'m>(outline: &Outline<'m>, subscript: &'m Expr, missing: &[&str]) -> Diagnostic {
    let (sources, tuple, def) = (&outline.model.sources, outline.revealed(subscript), mentioned(subscript));
    let name = def.map_or("this subscript".to_owned(), |id| format!("the subscript {}", outline.name(id)));
    let (list, (are, them)) = (enumeration(missing), if missing.len() == 1 { ("is", "it") } else { ("are", "them") });
    let message = format!(
        "{list} {are} missing from {name}. A step that changes only {them} counts as stuttering, \
         which fairness and action properties do not see."
    );
    let span = def.map_or(subscript.span, |id| outline.def(id).span);
    let mut warning = Diagnostic::warning(WarningKind::IncompleteSubscript, message, sources, span)
        .with_hint(format!("add {list} to {name}"));
    if def.is_some() {
        warning = warning.with_related(sources, subscript.span, "used here");
    }
    let ExprKind::Builtin(Builtin::Tuple, items) = &tuple.kind else { return warning };
    let Some(last) = items.last() else { return warning };
    let edit = (Span { start: last.span.end, ..last.span }, format!(", {}", missing.join(", ")));
    warning.with_fix(format!("Add {list}"), sources, vec![edit])
}
