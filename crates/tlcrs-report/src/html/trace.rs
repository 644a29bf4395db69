//! A trace to step through. Every state is in the document; the script only chooses which one shows.

use maud::{Markup, html};
use tlcrs_check::trace::InnermostAction;
use tlcrs_check::{Action, State, Trace, Value};

use super::page::{Tone, badge, listing};
use super::processes;
use super::values::{change, row};
use crate::clip::bindings;
use crate::diagnostic::file_position;
use crate::explain::with_header;
use crate::pluscal::{self, title};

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
    let (states, last) = (&trace.states, trace.states.len() - 1);
    let closing = trace.cycle.as_ref().map(|cycle| match cycle.back() {
        None => (last, None, "Stuttering for ever".to_owned()),
        Some((to, action)) => (to, action, action.map(title).unwrap_or_default()),
    });
    let step = |index: usize| Step {
        sign: (index + 1).to_string(),
        title: match &states[index].action {
            Some(action) => title(action),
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
    let mut sources: Vec<&InnermostAction> = Vec::new();
    for action in steps.iter().filter_map(|step| step.action) {
        if sources.iter().all(|innermost| innermost.source != action.innermost.source) {
            sources.push(&action.innermost);
        }
    }
    let source_of = |action: &Action| sources.iter().position(|innermost| innermost.source == action.innermost.source);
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
                @for innermost in &sources { div.source { (source(innermost)) } }
            }
        }
    }
}

fn panel(step: &Step<'_>) -> Markup {
    let changes = step.before.map(|before| pluscal::between(before, step.state));
    let rows = |variables: &[(String, Option<Value>)]| {
        let mut variables: Vec<_> = variables.iter().collect();
        variables.sort_by_key(|(name, _)| name);
        html! {
            @for (name, value) in variables {
                (row(name, value.as_ref(), step.before.map_or(value.as_ref(), |before| before.get(name))))
            }
        }
    };
    html! {
        h3 {
            (step.title) " "
            @if let Some(action) = step.action { code.faint { (bindings(&action.innermost.choices)) " " } }
            @if step.in_cycle { (badge(Tone::Unsure, "in the cycle")) }
        }
        ul.changes {
            @if let Some(changes) = &changes {
                @for one in &changes.globals { li { code { (change(one)) } } }
                @for process in &changes.processes { (processes::moved(process)) }
            }
        }
        table {
            (rows(pluscal::globals(step.state)))
            @if let Some(state) = &step.state.pluscal {
                (processes::rows(state, step.before.and_then(|before| before.pluscal.as_ref())))
            }
        }
        @if step.state.pluscal.is_some() {
            details { summary.faint { "The variables of the translation" } table { (rows(&step.state.variables)) } }
        }
    }
}

fn source(innermost: &InnermostAction) -> Markup {
    let source = &innermost.source;
    match &innermost.step {
        Some(step) => html! { h3.faint { (file_position(&step.label.location)) } (processes::source(&step.label)) },
        None => html! { h3.faint { (file_position(source)) } (listing(source.source(), with_header(source), &[])) },
    }
}
