//! The reasons why a search that found nothing may have shown nothing.

use tlcrs_engine as engine;
use tlcrs_eval::Fault;
use tlcrs_model::{DefId, Model, Named, WarningKind};
use tlcrs_system::Checker;

use crate::reach::reach;
use crate::{Diagnostic, Location, pluscal};

/// The warnings on a search of every state. A `recovered` one has not seen them all itself.
pub(super) fn warnings(
    model: &Model,
    checker: &Checker<'_>,
    outcome: &engine::Outcome<Fault>,
    recovered: bool,
) -> Vec<Diagnostic> {
    let config = &model.config;
    let at = |kind, named: Option<&Named>, message: &str| {
        let span = named.map(|named| model.defs[named.def.index()].span);
        let location = span.map(|span| Location::new(&model.sources, span));
        Diagnostic { kind: Some(kind), ..Diagnostic::new(message, location) }
    };
    let spec = config.specification.as_ref();
    if outcome.counts.distinct == 0 {
        let message = match outcome.constrained {
            true => "There are no initial states within the constraint, so nothing is checked.",
            false => "There are no initial states, so nothing is checked.",
        };
        return vec![at(WarningKind::NoInitialStates, spec.or(config.init.as_ref()), message)];
    }
    let mut warnings = Vec::new();
    if checks_nothing(model) {
        let message = "The config has no INVARIANT or PROPERTY, so nothing but deadlock can be checked.";
        let behaviour = spec.or(config.init.as_ref());
        warnings.extend(
            behaviour
                .map(|named| Diagnostic::warning(WarningKind::NothingChecked, message, &model.sources, named.span)),
        );
    }
    let unexercised = (!recovered).then(|| checker.unexercised());
    let notices = unexercised.iter().flatten().map(|notice| pluscal::never_enabled(&model.sources, notice.clone()));
    warnings.extend(notices.map(|notice| Diagnostic::from_notice(notice, &model.sources)));
    warnings.extend(crate::warnings::after_search(checker, &outcome.counts, unexercised.as_deref()));
    if outcome.fair_behaviour_exists == Some(false) {
        let within = if outcome.constrained { " within the constraint" } else { "" };
        let message =
            format!("No behaviour{within} satisfies the spec's fairness, so every liveness property holds vacuously.");
        warnings.push(at(WarningKind::NoFairBehaviour, spec, &message));
    } else if outcome.constrained && checker.liveness().is_some() {
        let message = "Liveness is checked on a graph that a constraint has cut. \
                       Behaviours that leave the constraint are not checked, so a violation can be missed.";
        let constraint = config.constraints.iter().chain(&config.action_constraints).next();
        warnings.push(at(WarningKind::ConstrainedLiveness, constraint, message));
    }
    warnings
}

/// What a pass under a constraint leaves out. A `recovered` search has counted only since its checkpoint.
pub(super) fn cut_notice(model: &Model, cut: u64, generated: u64, recovered: bool) -> Option<String> {
    let constraints = model.config.constraints.iter().chain(&model.config.action_constraints);
    let names = Vec::from_iter(constraints.map(|named| named.name.as_str()));
    let subject = format!("The constraint{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", "));
    let count = format!("{}{cut} of the {generated} states generated", if recovered { "at least " } else { "" });
    let rest = if cut > 0 { " What follows them was not checked." } else { "" };
    (!names.is_empty()).then(|| format!("{subject} cut {count}.{rest}"))
}

/// A spec that calls Assert brings its own checks.
fn checks_nothing(model: &Model) -> bool {
    let config = &model.config;
    let lists = [&config.invariants, &config.properties, &config.postconditions, &config.possible];
    let behaviour = config.specification.iter().chain(&config.init).chain(&config.next);
    let is_assert = |id: &DefId| model.defs[id.index()].name == "Assert";
    lists.iter().all(|list| list.is_empty())
        && !reach(model, behaviour.map(|named| named.def), |_| true).iter().any(is_assert)
}
