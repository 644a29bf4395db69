//! Says why no step fits an observation: the steps that come nearest, or the guards that are false.

use tlcrs_explain::{Point, Section, Sought, Term, Topic};
use tlcrs_system::stepper::Reached;

use super::entry::short;
use super::fit::Misfit;
use super::follow::{Layer, Observation};
use super::pattern::Difference;
use super::session::Session;
use crate::explanation::Explanation;

const NEAREST_STEPS: usize = 3;
const MOST_DIFFERENCES: usize = 5;
const MOST_GUARDS: usize = 8;
/// The guards are looked into in so many of the states in which the spec may be, and shown for so many.
const SAMPLED_STATES: usize = 200;
const EXPLAINED_STATES: usize = 3;

/// A step, and how it differs from what was observed.
#[derive(PartialEq)]
struct Near {
    step: String,
    differences: Vec<Difference>,
    source: usize,
    /// Whether it stutters, or makes an initial state.
    is_unnamed: bool,
}

pub(super) fn section(topic: Topic, title: impl Into<String>, texts: impl IntoIterator<Item = String>) -> Section {
    Section {
        topic,
        title: title.into(),
        points: texts.into_iter().map(|text| Point { text, ..Point::default() }).collect(),
    }
}

/// A misfit that needs no more than its reason.
pub(super) fn plain(session: &Session<'_, '_>, position: u64, reason: String) -> Misfit {
    Misfit {
        position,
        reason,
        explanation: Explanation { sections: Vec::new(), sources: session.model.sources.clone() },
    }
}

/// `before` has the states from which a step was sought; without it, an initial state was. `noun` is `log` or `trace`.
pub(super) fn misfit(
    session: &mut Session<'_, '_>,
    before: Option<&Layer>,
    observed: &Observation<'_>,
    position: u64,
    noun: &str,
) -> Misfit {
    let phrase =
        |it: &Difference| format!("`{}` {}, but the {noun} has {}", it.path, short(&it.found), short(&it.described));
    let call = observed.names_action().then(|| observed.entry.call()).flatten();
    let mut near = nearest(session, before, observed);
    let is_disabled = near.is_empty();
    let mut reason = match near.first().and_then(|near| Some((near, near.differences.first()?))) {
        Some((_, first)) if before.is_none() => format!("no initial state fits; in the nearest, {}", phrase(first)),
        Some((near, first)) if call.is_some() => format!("after {}, {}", near.step, phrase(first)),
        Some((near, first)) => format!("no step leads there; after the nearest, {}, {}", near.step, phrase(first)),
        None if before.is_none_or(|before| before.states.is_empty()) => "the spec has no initial state".to_owned(),
        None => format!("{} is not enabled", call.as_deref().unwrap_or("the next-state relation")),
    };
    let (mut guard_sections, mut source) = (Vec::new(), near.first().map_or(0, |near| near.source));
    if let Some(before) = before.filter(|before| !before.states.is_empty() && (is_disabled || call.is_none())) {
        // The sample is spread over the candidates, since neighbours differ least.
        let stride = before.states.len().div_ceil(SAMPLED_STATES);
        let states =
            if is_disabled { (0..before.states.len()).step_by(stride) } else { (source..source + 1).step_by(1) };
        (guard_sections, source) = nearest_guards(session, before, states, observed, call.as_deref());
    }
    if is_disabled {
        let guard = guard_sections.first().and_then(|guards| guards.points.first()).filter(|it| it.span.is_some());
        reason.extend(guard.and_then(|point| Some(format!(": {}", point.text.split_once(": ")?.1))));
        near = nearest(session, before, &Observation { operators: None, ..observed.clone() });
        near.retain(|near| !near.is_unnamed);
    }
    let steps = near.iter().map(|near| {
        let rest = near.differences.len().checked_sub(MOST_DIFFERENCES).filter(|&rest| rest > 0);
        let lines = near.differences.iter().take(MOST_DIFFERENCES).map(phrase);
        let lines = lines.chain(rest.map(|rest| format!("and {rest} more")));
        near.step.clone() + &String::from_iter(lines.map(|line| format!("\n  {line}")))
    });
    let title = if is_disabled { "The nearest candidates, of other actions" } else { "The nearest candidates" };
    let mut sections = guard_sections;
    sections.insert(if is_disabled { sections.len() } else { 0 }, section(Topic::Guards, title, steps));
    if let Some(before) = before.filter(|before| !before.states.is_empty()) {
        let title = match before.states.len() {
            1 => "The state before it".to_owned(),
            count => format!("The state before it: the nearest of the {count} that fit so far"),
        };
        sections.push(state(session, title, before.states.get(source)));
    }
    if session.stepper.has_drawn() {
        let text = "The spec draws random numbers, so a step that is possible may not have come up.";
        sections.push(section(Topic::Hint, "Note", [text.to_owned()]));
    }
    sections.retain(|section| !section.points.is_empty());
    Misfit { position, reason, explanation: Explanation { sections, sources: session.model.sources.clone() } }
}

/// The false guards in those of some states where the action gets furthest, and the first such state.
fn nearest_guards(
    session: &Session<'_, '_>,
    layer: &Layer,
    states: impl Iterator<Item = usize>,
    observed: &Observation<'_>,
    call: Option<&str>,
) -> (Vec<Section>, usize) {
    let mut found =
        Vec::from_iter(states.map(|number| (guards(session, &[layer.states.get(number)], observed), number)));
    found.sort_by(|((_, a), _), ((_, b), _)| b.cmp(a));
    let (source, mut sections) = (found[0].1, Vec::<Section>::new());
    for ((mut points, _), _) in found {
        points.truncate(MOST_GUARDS);
        forget_history(&mut points);
        let is_new = |known: &Section| known.points.iter().map(|it| it.span).ne(points.iter().map(|it| it.span));
        if sections.len() < EXPLAINED_STATES && sections.iter().all(is_new) {
            let title = call.map_or("The actions that are not enabled".into(), |it| format!("Why {it} is not enabled"));
            let place = if sections.is_empty() { "" } else { " in another state that fits so far" };
            sections.push(Section { topic: Topic::Guards, title: title + place, points });
        }
    }
    (sections, source)
}

/// The variables of a state, as a section.
pub(super) fn state(session: &Session<'_, '_>, title: String, stored: &[u64]) -> Section {
    let mut variables = session.checker.state(stored);
    variables.sort_by(|a, b| a.0.cmp(&b.0));
    let lines =
        variables.into_iter().filter_map(|(name, value)| Some(format!("{name} = {}", short(&value?.to_string()))));
    section(Topic::Guards, title, lines)
}

fn nearest(session: &mut Session<'_, '_>, before: Option<&Layer>, observed: &Observation<'_>) -> Vec<Near> {
    let names: Vec<_> = session.model.variables.iter().map(|variable| variable.name.as_str()).collect();
    let mut nearest: Vec<Near> = Vec::new();
    let mut compare = |reached: &mut Reached<'_, '_, '_>, source| {
        let differences = observed.differences(reached, &names);
        let place = nearest.partition_point(|near| near.differences.len() <= differences.len());
        if place < NEAREST_STEPS {
            let unnamed = if reached.is_initial() { "an initial state" } else { "a step that changes nothing" };
            let name = reached.action().map(|(label, _)| short(&label.to_string()));
            let (is_unnamed, step) = (name.is_none(), name.unwrap_or(unnamed.to_owned()));
            if !nearest.iter().any(|near| near.step == step && near.differences == differences) {
                nearest.insert(place, Near { step, differences, source, is_unnamed });
                nearest.truncate(NEAREST_STEPS);
            }
        }
        true
    };
    // The errors have been met once already.
    let Some(before) = before else {
        let _ = session.stepper.initial(&mut |reached| compare(reached, 0));
        return nearest;
    };
    for number in 0..before.states.len() {
        let _ = session.stepper.steps(before.at(number), observed.wanted(), &mut |reached| compare(reached, number));
        if observed.operators.is_none() {
            session.stepper.stutter(before.at(number), &mut |reached| compare(reached, number));
        }
    }
    nearest
}

/// What blocks the observed action in the last of these states, or each action if none was observed, and how
/// far it gets there.
pub(super) fn guards(
    session: &Session<'_, '_>,
    states: &[&[u64]],
    observed: &Observation<'_>,
) -> (Vec<Point>, Vec<usize>) {
    let entry = observed.entry;
    let fits = |names: &[String], values: &[Option<tlcrs_value::Value<'_>>]| {
        entry.arguments.as_ref().is_none_or(|given| given.fits(names, values, None))
    };
    let sought = entry.action.as_deref().filter(|_| observed.names_action()).map(|name| Sought { name, fits: &fits });
    tlcrs_explain::why_disabled(session.checker, sought, states)
}

/// An explanation says since which state a value has stood, which is wrong where it saw only the last states.
pub(super) fn forget_history(points: &mut [Point]) {
    let mut waiting: Vec<&mut Term> =
        points.iter_mut().flat_map(|it| it.terms.iter_mut().chain(&mut it.conditions)).collect();
    while let Some(term) = waiting.pop() {
        term.since = None;
        waiting.extend(&mut term.parts);
    }
}
