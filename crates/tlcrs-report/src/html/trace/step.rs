//! A trace as the list that the page shows.

use tlcrs_check::{Action, State, Trace};

use crate::pluscal::title;

/// One entry of the list: a state, or the step that closes the cycle.
pub struct Step<'t> {
    /// What stands for its number.
    pub sign: String,
    pub title: String,
    pub action: Option<&'t Action>,
    pub before: Option<&'t State>,
    pub state: &'t State,
    pub in_cycle: bool,
}

pub fn steps(trace: &Trace) -> Vec<Step<'_>> {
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
