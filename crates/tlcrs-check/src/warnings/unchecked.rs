//! A definition that looks like a property, and that no config checks.

use std::collections::BTreeSet;

use tlcrs_model::{Binding, Builtin, DefId, Expr, ExprKind, Level, Span, WarningKind};

use super::configs::{OtherConfigs, addition};
use super::outline::{Outline, is_users_formula, mentioned};
use crate::Diagnostic;
use crate::reach::reach;

/// How the name of a property ends, in lower case.
const ENDINGS: [&str; 9] = [
    "typeok",
    "invariant",
    "invariants",
    "safety",
    "liveness",
    "correctness",
    "consistency",
    "agreement",
    "mutualexclusion",
];

pub(super) fn warnings(outline: &Outline, others: &OtherConfigs) -> Vec<Diagnostic> {
    let is_suspect = |id: DefId| {
        let def = outline.def(id);
        is_users_formula(def)
            && looks_like_property(&def.name)
            && matches!(outline.levels.of_def(id), Level::State | Level::Temporal)
            && outline.is_users(def.span)
    };
    let mut suspects = Vec::from_iter(outline.defs().map(|(id, _)| id).filter(|&id| is_suspect(id)));
    let keep_unchecked = |suspects: &mut Vec<DefId>, used: &BTreeSet<DefId>| {
        let checked: BTreeSet<Span> = used.iter().map(|&id| outline.def(id).span).collect();
        suspects.retain(|&id| !is_covered(outline, id, &checked));
    };
    keep_unchecked(&mut suspects, &outline.used);
    if suspects.is_empty() {
        return Vec::new();
    }
    let elsewhere = outline.defs().filter(|(_, def)| !def.nested && others.words().names.contains(&def.name));
    let mut used = reach(outline.model, elsewhere.map(|(id, _)| id), |_| true);
    used.extend(&outline.used);
    keep_unchecked(&mut suspects, &used);
    // One warning stands for a property and those that it is made of.
    let bodies = suspects.iter().filter_map(|&id| outline.body(id));
    let parts: BTreeSet<DefId> = bodies.flat_map(|body| outline.walk(body, |_| true)).collect();
    suspects.into_iter().filter(|id| !parts.contains(id)).map(|id| warning(outline, id)).collect()
}

fn looks_like_property(name: &str) -> bool {
    let lower = name.to_ascii_lowercase().replace('_', "");
    // An inductive invariant is written for a proof, and often is too costly to check.
    let is_inductive =
        lower.contains("inductive") || name.contains("Ind") && lower.contains("indinv") || name == "IInv";
    let ends_in_inv = name.ends_with("Inv") || name.ends_with("_inv") || lower == "inv";
    !is_inductive && (ends_in_inv || ENDINGS.iter().any(|ending| lower.ends_with(ending)))
}

/// Whether a definition is checked, or is a conjunction of those that are, perhaps under `[]` or `\A`.
fn is_covered(outline: &Outline, id: DefId, checked: &BTreeSet<Span>) -> bool {
    let is_checked = |id: DefId| checked.contains(&outline.def(id).span);
    let Some(body) = outline.body(id).filter(|_| !is_checked(id)) else { return true };
    let mut covered = true;
    outline.walk(body, |expr: &Expr| match &expr.kind {
        ExprKind::Builtin(Builtin::And | Builtin::Always, _) | ExprKind::Bind(Binding::ForAll, ..) => true,
        _ if outline.level(expr) == Level::Constant => false,
        _ if let Some(id) = mentioned(expr).filter(|&id| outline.body(id).is_some()) => !is_checked(id),
        _ => {
            covered = false;
            false
        }
    });
    covered
}

fn warning(outline: &Outline, id: DefId) -> Diagnostic {
    let (model, def) = (outline.model, outline.def(id));
    let (name, keyword) = (&def.name, if outline.levels.of_def(id) == Level::State { "INVARIANT" } else { "PROPERTY" });
    let message = format!("{name} looks like a property, but neither this config nor one beside it checks it.");
    let warning = Diagnostic::warning(WarningKind::UncheckedProperty, message, &model.sources, def.span)
        .with_hint(format!("add `{keyword} {name}` to the config"));
    match addition(model, keyword, name) {
        Some(edit) => warning.with_fix(format!("Check {name} in the config"), &model.sources, vec![edit]),
        None => warning,
    }
}
