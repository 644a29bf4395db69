//! A definition that looks like a property, and that no config checks.

use std::collections::BTreeSet;

use tlcrs_model::{Binding, Builtin, Closing, DefId, Expr, ExprKind, Level, Span, WarningKind};

use super::configs::{OtherConfigs, addition};
use super::names::words;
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

/// The words in the name of a formula that is meant to fail, or is written for a proof.
const OTHER_PURPOSES: [&str; 15] = [
    "bad",
    "broken",
    "bug",
    "buggy",
    "cant",
    "debug",
    "false",
    "inversed",
    "not",
    "reverse",
    "sanity",
    "test",
    "wrong",
    "ind",
    "inductive",
];
/// So many are looked into, since each may lead through the whole spec.
const MOST_SUSPECTS: usize = 200;

pub(super) fn warnings(outline: &Outline, others: &OtherConfigs) -> Vec<Diagnostic> {
    let is_suspect = |&id: &DefId| {
        let def = outline.def(id);
        is_users_formula(def)
            && !outline.used.contains(&id)
            && looks_like_property(&def.name)
            && matches!(outline.levels.of_def(id), Level::State | Level::Temporal)
            && outline.is_users(def.span)
    };
    let mut suspects = Vec::from_iter(outline.defs().map(|(id, _)| id).filter(is_suspect).take(MOST_SUSPECTS));
    suspects.retain(|&id| !is_assumed(outline, id));
    let keep_unchecked = |suspects: &mut Vec<DefId>, used: &BTreeSet<DefId>| {
        let checked: BTreeSet<Span> = used.iter().map(|&id| outline.def(id).span).collect();
        // A second type invariant is that of a spec which this one builds on.
        let has_types =
            used.iter().map(|&id| outline.def(id)).any(|def| def.prefix.is_empty() && is_type_invariant(&def.name));
        let is_second = |id| has_types && is_type_invariant(&outline.def(id).name);
        suspects.retain(|&id| !is_second(id) && !is_covered(outline, id, &checked));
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
    suspects.retain(|id| !parts.contains(id));
    // Of several type invariants, those with a prefix such as `M_` are copies of an abstract spec's.
    let types = Vec::from_iter(suspects.iter().copied().filter(|&id| is_type_invariant(&outline.def(id).name)));
    let own = types.iter().min_by_key(|&&id| outline.def(id).name.len());
    suspects.retain(|id| !types.contains(id) || Some(id) == own);
    suspects.into_iter().map(|id| warning(outline, id)).collect()
}

fn looks_like_property(name: &str) -> bool {
    let words = words(name);
    let (joined, ends_in_inv) = (words.concat(), words.last().is_some_and(|word| word == "inv"));
    (ends_in_inv || ENDINGS.iter().any(|ending| joined.ends_with(ending)))
        && !words.iter().any(|word| OTHER_PURPOSES.contains(&word.as_str()))
        && !name.ends_with("IInv")
}

fn is_type_invariant(name: &str) -> bool {
    let joined = words(name).concat();
    joined.contains("typeok") || joined.contains("typeinv")
}

/// Whether it is a specification or its fairness, which is often called `Liveness`.
fn is_assumed(outline: &Outline, id: DefId) -> bool {
    let conjuncts = outline.body(id).map_or_else(Vec::new, |body| outline.conjuncts(body));
    let is_fairness = |conjunct: &&Expr| {
        matches!(conjunct.kind, ExprKind::Closed(Closing::WeakFairness | Closing::StrongFairness, ..))
    };
    let has_init = conjuncts.iter().any(|conjunct| outline.level(conjunct) == Level::State);
    conjuncts.iter().any(is_fairness) || has_init && conjuncts.iter().any(|conjunct| outline.steps(conjunct).is_some())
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
