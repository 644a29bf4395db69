//! Guesses which of a spec's definitions are its behaviour, its invariants and its properties.

use std::collections::HashSet;

use tlcrs_model::Level::{Action, State, Temporal};
use tlcrs_syntax::ast::{Expr, ExprKind, SelectorKind, Subscripted};

use super::outline::{Outline, conjuncts, name_of};

const FAIRNESS: [&str; 2] = ["WF_", "SF_"];
const LIVENESS: [&str; 2] = ["<>", "~>"];
const RELATIONS: [&str; 14] =
    ["=", "/=", "<", "<=", ">", ">=", "\\in", "\\notin", "\\subseteq", "\\subset", "\\supseteq", "=>", "<=>", "~>"];

/// The names under each keyword of the config.
#[derive(Default)]
pub struct Roles {
    pub specification: Vec<String>,
    pub init: Vec<String>,
    pub next: Vec<String>,
    pub constraints: Vec<String>,
    pub invariants: Vec<String>,
    pub properties: Vec<String>,
    pub notes: Vec<String>,
}

pub fn guess(outline: &Outline, modules: &tlcrs_model::Spec) -> Roles {
    let mut roles = Roles::default();
    let levels = modules.levels();
    let formulas = |level| {
        let named = outline.definitions.iter().filter(|(_, it)| it.can_be_named && is_formula(&it.body, outline, 0));
        let names = named.map(|(name, _)| name.as_str());
        names.filter(|name| levels.get(*name) == Some(&level)).collect::<Vec<_>>()
    };
    let (predicates, actions, temporal) = (formulas(State), formulas(Action), formulas(Temporal));
    let used: HashSet<_> = outline.definitions.values().flat_map(|it| &it.words).map(String::as_str).collect();
    let (behaviours, properties): (Vec<_>, Vec<_>) = temporal.iter().partition(|name| is_behaviour(name, outline));

    let is_fair = |name: &str| outline.mentions(name, &FAIRNESS);
    let chosen = match pick(&behaviours, "Spec") {
        // `FairSpec == Spec /\ WF_vars(Next)` lets liveness be checked too.
        Some(plain) if !is_fair(plain) => {
            let adds_fairness = |name: &&str| is_fair(name) && outline.reached([*name]).contains(plain);
            vec![behaviours.iter().copied().find(adds_fairness).unwrap_or(plain)]
        }
        Some(fair) => vec![fair],
        None => {
            let starts: Vec<_> = predicates.iter().copied().filter(|name| name.contains("Init")).collect();
            let steps: Vec<_> =
                actions.iter().copied().filter(|name| *name == "Next" || !used.contains(name)).collect();
            pick(&starts, "Init").zip(pick(&steps, "Next")).map_or(Vec::new(), |(init, next)| vec![init, next])
        }
    };
    match chosen[..] {
        [specification] => roles.specification.push(specification.to_owned()),
        [init, next] => (roles.init, roles.next) = (vec![init.to_owned()], vec![next.to_owned()]),
        _ if outline.has_variables => {
            roles
                .notes
                .push("No behaviour was found. Add `SPECIFICATION Name`, or `INIT Name` and `NEXT Name`.".into());
            return roles;
        }
        _ => return roles,
    }

    // What another definition uses is a part of that, unless its name says otherwise.
    let in_behaviour = outline.reached(behaviours.iter().chain(&chosen).copied());
    for name in predicates.into_iter().filter(|name| !name.contains("Init")) {
        let is_typing = name.starts_with("Type") || name.ends_with("TypeOK");
        if name.ends_with("Constraint") && !used.contains(name) {
            roles.constraints.push(name.to_owned());
        } else if is_typing || !used.contains(name) || (name.contains("Inv") && !in_behaviour.contains(name)) {
            roles.invariants.push(name.to_owned());
        }
    }
    let is_fairness = |name: &str| is_fair(name) && !outline.mentions(name, &LIVENESS);
    for name in properties.into_iter().filter(|name| !used.contains(name) && !is_fairness(name)) {
        if is_fair(chosen[0]) || !outline.mentions(name, &LIVENESS) {
            roles.properties.push(name.to_owned());
        } else {
            roles.notes.push(format!("{name} is not checked: without fairness, nothing need ever happen."));
        }
    }
    if roles.invariants.is_empty() && roles.properties.is_empty() {
        roles.notes.push("No invariant or property is named, so only deadlock is checked.".to_owned());
    }
    roles
}

/// The one with the usual name, or else the last.
fn pick<'n>(names: &[&'n str], usual: &str) -> Option<&'n str> {
    names.iter().find(|name| **name == usual).or(names.last()).copied()
}

/// Whether a definition has the conjunct `[][Next]_vars` and another, at any depth.
fn is_behaviour(name: &str, outline: &Outline) -> bool {
    let (mut parts, mut stack, mut seen) = (Vec::new(), vec![name], HashSet::new());
    while let Some(name) = stack.pop() {
        let Some(definition) = outline.definitions.get(name).filter(|_| seen.insert(name)) else { continue };
        for conjunct in conjuncts(&definition.body) {
            match name_of(conjunct) {
                Some(inner) => stack.push(inner),
                None => parts.push(conjunct),
            }
        }
    }
    let is_always = |part: &&Expr| matches!(&part.kind, ExprKind::Prefix(operator, _) if operator.text == "[]");
    let is_steps = |part: &&Expr| matches!(&part.kind, ExprKind::Prefix(_, step) if matches!(step.kind, ExprKind::Subscripted { kind: Subscripted::Square, .. }));
    parts.iter().any(is_steps) && !parts.iter().all(is_always)
}

/// Whether an expression seems to be true or false, and no set or number.
fn is_formula(expr: &Expr, outline: &Outline, depth: usize) -> bool {
    const MAX_DEPTH: usize = 50;
    let inner = |expr| depth < MAX_DEPTH && is_formula(expr, outline, depth + 1);
    match &expr.kind {
        ExprKind::Junction(_) | ExprKind::Quantified(..) | ExprKind::Subscripted { .. } => true,
        ExprKind::Infix(_, rest) => RELATIONS.contains(&rest[0].0.text.as_str()),
        ExprKind::Prefix(operator, _) => ["~", "[]", "<>", "ENABLED", "UNCHANGED"].contains(&operator.text.as_str()),
        ExprKind::Paren(body) | ExprKind::Let(_, body) | ExprKind::Label(_, _, body) => inner(body),
        ExprKind::If(_, then, otherwise) => inner(then) || matches!(name_of(otherwise), Some("TRUE" | "FALSE")),
        ExprKind::Name(call) => match outline.definitions.get(&call.name.text) {
            Some(definition) => inner(&definition.body),
            None => ["TRUE", "FALSE"].contains(&call.name.text.as_str()),
        },
        // A refinement, such as `Abstract!Spec`.
        ExprKind::Path(_, selectors) => {
            matches!(selectors.last().map(|it| &it.kind), Some(SelectorKind::Name(call)) if is_claim(&call.name.text))
        }
        _ => false,
    }
}

fn is_claim(name: &str) -> bool {
    ["Spec", "Inv", "TypeOK"].iter().any(|word| name.contains(word))
}
