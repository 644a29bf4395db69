//! A state predicate under PROPERTY, which is checked in the initial states alone.

use tlcrs_model::{Expr, ExprKind, Level, Named, Span, WarningKind};

use super::configs::addition;
use super::names::says_initial;
use super::outline::{Outline, mentioned};
use crate::Diagnostic;

pub(super) fn warnings(outline: &Outline) -> Vec<Diagnostic> {
    outline.model.config.properties.iter().flat_map(|property| of_property(outline, property)).collect()
}

fn of_property(outline: &Outline, property: &Named) -> Vec<Diagnostic> {
    let (sources, name) = (&outline.model.sources, &property.name);
    let Some(body) = outline.body(property.def) else { return Vec::new() };
    if says_initial(name) || is_about_the_start(outline, body) {
        return Vec::new();
    }
    if outline.level(body) == Level::State {
        let message =
            format!("The PROPERTY {name} is a state predicate, so it is checked in the initial states alone.");
        let warning = Diagnostic::warning(WarningKind::InitialOnlyProperty, message, sources, property.span)
            .with_related(sources, outline.def(property.def).span, "it has no temporal operator")
            .with_hint(format!("to check it in every state, write `INVARIANT {name}`, or define it as `[](...)`"))
            .with_fix(format!("Check {name} as an INVARIANT"), sources, as_invariant(outline, property));
        return vec![warning];
    }
    let conjuncts = outline.conjuncts(body);
    // Beside `[][A]_v`, a state predicate is the Init of a specification.
    if conjuncts.iter().any(|conjunct| outline.steps(conjunct).is_some()) {
        return Vec::new();
    }
    let is_suspect =
        |conjunct: &&Expr| outline.level(conjunct) == Level::State && !is_about_the_start(outline, conjunct);
    let warning = |conjunct: &Expr| {
        let message = format!(
            "This part of the PROPERTY {name} is a state predicate, so it is checked in the initial states alone."
        );
        let always = match conjunct.kind {
            ExprKind::Apply(..) if sources.snippet(conjunct.span).starts_with(char::is_alphabetic) => "[]",
            _ => "",
        };
        let warning = Diagnostic::warning(WarningKind::InitialOnlyProperty, message, sources, conjunct.span)
            .with_related(sources, property.span, "listed here")
            .with_hint("to check it in every state, write `[](...)` around it");
        let edit = (Span { end: conjunct.span.start, ..conjunct.span }, always.to_owned());
        if always.is_empty() { warning } else { warning.with_fix("Add []".into(), sources, vec![edit]) }
    };
    conjuncts.into_iter().filter(is_suspect).map(warning).collect()
}

/// Whether it is the name of an initial predicate, such as `Abstract!Init`.
fn is_about_the_start(outline: &Outline, expr: &Expr) -> bool {
    mentioned(expr).is_some_and(|id| says_initial(&outline.def(id).name))
}

/// The edits that move a name from PROPERTY to INVARIANT.
fn as_invariant(outline: &Outline, property: &Named) -> Vec<(Span, String)> {
    let Named { span, name, .. } = property;
    let before = outline.model.sources.get(span.file).text[..span.start as usize].trim_end();
    let keyword = ["PROPERTY", "PROPERTIES"].into_iter().find(|keyword| before.ends_with(keyword));
    match keyword.filter(|_| outline.model.config.properties.len() == 1) {
        Some(keyword) => vec![(Span::new(span.file, before.len() - keyword.len(), before.len()), "INVARIANT".into())],
        None => [(*span, String::new())].into_iter().chain(addition(outline.model, "INVARIANT", name)).collect(),
    }
}
