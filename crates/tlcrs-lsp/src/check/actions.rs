//! What each action did in a check.

use std::collections::BTreeMap;

use tlcrs_check::Location;
use tlcrs_check::activity::{Activity, Row};
use tlcrs_model::{Body, Model};
use tlcrs_report::text::plural;

use super::job::Count;
use crate::place::Place;
use crate::problem::{Problem, Severity, users};

/// An action, for all its arguments and instances.
pub struct Action {
    /// Its name, or its text if it has none.
    place: Place,
    label: String,
    /// Its definition, its part of one, or its statements.
    text: Vec<Place>,
    steps: u64,
    new_states: u64,
}

impl Action {
    pub fn count(&self, is_complete: bool) -> Count {
        let counted = format!("{}, {}", plural(self.steps, "step"), plural(self.new_states, "new state"));
        let text = match (is_complete, self.steps) {
            (false, _) => counted + " so far",
            (true, 0) => "never taken".to_owned(),
            (true, _) => counted,
        };
        Count { place: self.place.clone(), text }
    }

    /// Its text, if it took no step. Only a complete search shows that it cannot.
    pub fn dimmed(&self, config: &str) -> Vec<Problem> {
        let message = format!("{} is never taken in {config}", self.label);
        let text = self.text.iter().filter(|_| self.steps == 0);
        text.map(|part| Problem::new(part.clone(), Severity::Dead, &message)).collect()
    }
}

/// The actions of the search and, if they were counted, the operators to which those hand their steps.
pub fn of(model: &Model, activity: &Activity) -> Vec<Action> {
    let formulas = activity.coverage.iter().flat_map(|coverage| &coverage.formulas);
    let operators = formulas.flat_map(|formula| &formula.operators).filter_map(|operator| {
        Some(Action {
            place: users(&operator.definition)?,
            label: operator.definition.text().to_owned(),
            text: definition(model, &operator.definition),
            steps: operator.steps.generated,
            new_states: operator.steps.distinct,
        })
    });
    let mut actions: BTreeMap<Place, Action> = BTreeMap::new();
    for action in activity.actions.iter().filter_map(|row| of_row(model, row)).chain(operators) {
        let (steps, new_states) = (action.steps, action.new_states);
        let total = actions.entry(action.place.clone()).or_insert(Action { steps: 0, new_states: 0, ..action });
        total.steps += steps;
        total.new_states += new_states;
    }
    actions.into_values().collect()
}

fn of_row(model: &Model, row: &Row) -> Option<Action> {
    let (location, text) = match (&row.step, &row.part) {
        (Some(step), _) => (&step.location, step.parts.iter().filter_map(users).collect()),
        (None, Some(part)) => (part, Vec::from_iter(users(part))),
        // What a translation adds, such as `Terminating`, has no text of the author's.
        _ if !row.name.ends_with(row.definition.text()) => return None,
        _ => (&row.definition, definition(model, &row.definition)),
    };
    let (steps, new_states) = (row.usage.generated, row.usage.distinct);
    Some(Action { place: users(location)?, label: row.label(), text, steps, new_states })
}

/// The text of the definition whose name is at this location.
fn definition(model: &Model, name: &Location) -> Vec<Place> {
    let named = model.defs.iter().filter(|def| def.name == name.text());
    let whole = named.filter(|def| Location::new(&model.sources, def.span) == *name).find_map(|def| match &def.body {
        Body::Expr(body) if body.span.file == def.span.file && body.span.end > def.span.start => {
            Some(Location::new(&model.sources, def.span.to(body.span)))
        }
        _ => None,
    });
    Vec::from_iter(users(whole.as_ref().unwrap_or(name)))
}
