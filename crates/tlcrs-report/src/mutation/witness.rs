//! A survivor's witness in a few lines.

use tlcrs_check::mutate::auto::{Effect, MutantResult, MutantStatus};
use tlcrs_check::{Action, Cycle, State, Trace};

use crate::changes::{Change, Edit, NO_VALUE};
use crate::clip::abridged;
use crate::pluscal;
use crate::text::{self, plural};

/// What the witness shows, and then a line for each step. With `whole`, every state as TLC has it.
pub fn text(tested: &MutantResult, whole: bool) -> String {
    let (MutantStatus::Survived(effect), Some(witness)) = (tested.status, &tested.witness) else {
        return match tested.status {
            MutantStatus::Survived(Effect::Adds) => "No witness: a search reached a limit.\n".into(),
            MutantStatus::Survived(Effect::Fairness) => {
                "No behaviour was found that only the mutant calls fair.\n".into()
            }
            _ => String::new(),
        };
    };
    let length = plural(witness.states.len() as u64, "state");
    let part = if witness.states.len() == 1 { "this initial state" } else { "the last step" };
    let heading = match effect {
        Effect::Removes => format!("Lost, in {length}: the spec allows {part}, and the mutant does not."),
        Effect::Fairness => {
            format!("Witness, of {length}: the mutant calls this endless behaviour fair, and the spec does not.")
        }
        _ => format!("Witness, of {length}: the mutant allows {part}, and the spec does not."),
    };
    format!("{heading}\n{}", text::indented(&if whole { text::changes(witness) } else { steps(witness) }))
}

fn steps(trace: &Trace) -> String {
    let states = &trace.states;
    let value = |(name, value): &(String, Option<_>)| format!("{name} = {}", side(value));
    let first = match states.len() {
        1 => format!("1 {}", Vec::from_iter(states[0].variables.iter().map(value)).join("; ")),
        _ => "1 an initial state".to_owned(),
    };
    let later = states
        .windows(2)
        .zip(2..)
        .map(|(pair, number)| format!("{number} {}", step(pair[1].action.as_ref(), &pair[0], &pair[1])));
    let closing = trace.cycle.as_ref().map(|cycle| match Cycle::back(cycle) {
        None => "and then no step for ever".to_owned(),
        Some((to, action)) => format!("back to {} by {}", to + 1, step(action, &states[states.len() - 1], &states[to])),
    });
    Vec::from_iter([first].into_iter().chain(later).chain(closing)).join("\n")
}

fn step(action: Option<&Action>, before: &State, after: &State) -> String {
    let change = |Change { path, edit }: Change| match edit {
        Edit::Added(items) => format!("{path} + {}", abridged(&items)),
        Edit::Removed(items) => format!("{path} - {}", abridged(&items)),
        Edit::Replaced(old, new) => format!("{path}: {} → {}", side(&old), side(&new)),
    };
    let changes = Vec::from_iter(crate::changes::between(before, after).into_iter().map(change));
    format!("{}  {}", action.map(pluscal::title).unwrap_or_default(), changes.join("; "))
}

fn side(value: &Option<tlcrs_check::Value>) -> String {
    value.as_ref().map_or(NO_VALUE.to_owned(), abridged)
}
