//! A trace to step through. Every state is in the document; the script only chooses which one shows.

use std::collections::{HashMap, HashSet};

use maud::{Markup, html};

use super::page::{Tone, badge, listing};
use crate::changes::{self, Change, Edit, NO_VALUE};
use crate::explain::{bindings, clipped, with_header};
use crate::render::place;
use tlcrs_check::{Action, Location, State, Trace, Value};

/// One entry of the list: a state, or the step that closes the cycle.
struct Step<'t> {
    /// What stands for its number.
    sign: String,
    title: String,
    action: Option<&'t Action>,
    before: Option<&'t State>,
    state: &'t State,
    in_cycle: bool,
}

fn steps(trace: &Trace) -> Vec<Step<'_>> {
    let call = |action: &Action| action.told.call.clone();
    let (states, last) = (&trace.states, trace.states.len() - 1);
    let closing = trace.cycle.as_ref().map(|cycle| match cycle.back() {
        None => (last, None, "Stuttering for ever".to_owned()),
        Some((to, action)) => (to, action, action.map(call).unwrap_or_default()),
    });
    let step = |index: usize| Step {
        sign: (index + 1).to_string(),
        title: match &states[index].action {
            Some(action) => call(action),
            None if index == 0 => "Initial state".to_owned(),
            None => "A step".to_owned(),
        },
        action: states[index].action.as_ref(),
        before: index.checked_sub(1).map(|before| &states[before]),
        state: &states[index],
        in_cycle: closing.as_ref().is_some_and(|(to, ..)| index >= *to),
    };
    let mut steps: Vec<_> = (0..=last).map(step).collect();
    steps.extend(closing.map(|(to, action, title)| Step {
        sign: format!("↩ {}", to + 1),
        title,
        action,
        before: Some(&states[last]),
        state: &states[to],
        in_cycle: true,
    }));
    steps
}

pub fn stepper(trace: &Trace) -> Markup {
    let steps = steps(trace);
    // Each action's source is in the page once, however often it is taken.
    let mut sources: Vec<&Location> = Vec::new();
    for action in steps.iter().filter_map(|step| step.action) {
        if !sources.contains(&&action.told.source) {
            sources.push(&action.told.source);
        }
    }
    let source_of = |action: &Action| sources.iter().position(|&source| *source == action.told.source);
    html! {
        p.faint.keys { kbd { "←" } " " kbd { "→" } " or " kbd { "k" } " " kbd { "j" } " step, "
            kbd { "Home" } " and " kbd { "End" } " jump" }
        div.stepper {
            nav {
                @for step in &steps {
                    button.cycle[step.in_cycle] type="button" { span.faint { (step.sign) } (step.title) }
                }
            }
            div {
                @for step in &steps {
                    article.state data-source=[step.action.and_then(source_of)] { (panel(step)) }
                }
            }
            aside {
                @for source in &sources {
                    div.source { h3.faint { (place(source)) } (listing(source.source(), with_header(source), &[])) }
                }
            }
        }
    }
}

fn panel(step: &Step<'_>) -> Markup {
    let changes = step.before.map(|before| changes::between(before, step.state));
    let mut variables: Vec<_> = step.state.variables.iter().collect();
    variables.sort_by_key(|(name, _)| name);
    html! {
        h3 {
            (step.title) " "
            @if let Some(action) = step.action { code.faint { (bindings(&action.told.choices)) " " } }
            @if step.in_cycle { (badge(Tone::Unsure, "in the cycle")) }
        }
        ul.changes { @for one in changes.iter().flatten() { li { code { (change(one)) } } } }
        table {
            @for (name, value) in variables {
                @let old = step.before.map_or(value.as_ref(), |before| before.get(name));
                tr.changed[old != value.as_ref()] {
                    th { code { (name) } }
                    td { code {
                        @match value {
                            Some(value) => (highlighted(&clipped(value), old.map(clipped).as_ref())),
                            None => mark.bad { (NO_VALUE) },
                        }
                    } }
                }
            }
        }
    }
}

fn change(Change { path, edit }: &Change) -> Markup {
    let side = |value: &Option<Value>| value.as_ref().map_or(NO_VALUE.to_owned(), |value| clipped(value).to_string());
    html! {
        (path)
        @match edit {
            Edit::Added(items) => { " + " mark.good { (clipped(items)) } }
            Edit::Removed(items) => { " - " mark.bad { (clipped(items)) } }
            Edit::Replaced(old, new) => { ": " mark.bad { (side(old)) } " → " mark.good { (side(new)) } }
        }
    }
}

/// A value with the parts marked that `old` does not have.
fn highlighted(value: &Value, old: Option<&Value>) -> Markup {
    if old == Some(value) {
        return html! { (value) };
    }
    if let (Value::Set(items), Some(Value::Set(old))) = (value, old) {
        let old: HashSet<&Value> = old.iter().collect();
        let item = |item| highlighted(item, old.get(item).copied());
        return enclosed(["{", ", ", "}"], items.iter().map(item));
    }
    let (Some(entries), Some(old)) = (changes::entries(value), old.and_then(changes::entries)) else {
        return html! { mark.good { (value) } };
    };
    let old: HashMap<Value, &Value> = old.into_iter().collect();
    let part = |(key, part): &(Value, &Value)| {
        stacker::maybe_grow(64 << 10, 1 << 20, || highlighted(part, old.get(key).copied()))
    };
    match (value, value.fields()) {
        (Value::Tuple(_), _) => enclosed(["<<", ", ", ">>"], entries.iter().map(part)),
        (_, Some(fields)) => {
            let field = |((name, _), entry): (&(&str, _), _)| html! { (name) " |-> " (part(entry)) };
            enclosed(["[", ", ", "]"], fields.iter().zip(&entries).map(field))
        }
        _ => enclosed(["(", " @@ ", ")"], entries.iter().map(|entry| html! { (entry.0) " :> " (part(entry)) })),
    }
}

fn enclosed([open, separator, close]: [&str; 3], items: impl Iterator<Item = Markup>) -> Markup {
    html! { (open) @for (index, item) in items.enumerate() { @if index > 0 { (separator) } (item) } (close) }
}
