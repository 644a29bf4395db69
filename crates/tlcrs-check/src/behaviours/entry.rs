//! What a line of a log, or a state of a saved trace, says of one step.

use tlcrs_system::stepper::{Arguments, Operator};
use tlcrs_value::Value;

use super::pattern::{Extent, Pattern};

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub action: Option<String>,
    pub arguments: Option<Given>,
    /// The values after the step, by name.
    pub state: Vec<(String, Pattern)>,
    /// Whether it is known to be an initial state, so that no step need be tried from any.
    pub is_initial: bool,
}

/// An action's arguments. Those that are left out may be anything.
#[derive(Clone, Debug)]
pub(super) enum Given {
    InOrder(Vec<Pattern>),
    /// By the names of its parameters, or of the variables that an `\E` on the way chooses.
    ByName(Vec<(String, Pattern)>),
}

impl Entry {
    /// From the values of a line's three keys.
    pub fn new(action: Pattern, arguments: Pattern, state: Pattern) -> Result<Self, String> {
        let wrong =
            |key, wanted, found: Pattern| format!("`{key}` must be {wanted}, but it is {}", short(&found.to_string()));
        let action = match action {
            Pattern::Any => None,
            Pattern::Text(name) => Some(name),
            other => return Err(wrong("action", "a string", other)),
        };
        let arguments = match arguments {
            Pattern::Any => None,
            Pattern::Array(items) | Pattern::Tuple(items) => (!items.is_empty()).then_some(Given::InOrder(items)),
            Pattern::Object(fields) => (!fields.is_empty()).then_some(Given::ByName(fields)),
            other => return Err(wrong("args", "an array or an object", other)),
        };
        let state = match state {
            Pattern::Any => Vec::new(),
            Pattern::Object(fields) => fields,
            other => return Err(wrong("state", "an object", other)),
        };
        Ok(Self { action, arguments, state, is_initial: false })
    }

    pub fn names_step(&self) -> bool {
        self.action.is_some() || self.arguments.is_some()
    }

    /// `Deposit("r1")`
    pub fn call(&self) -> Option<String> {
        let words = match &self.arguments {
            None => return self.action.clone(),
            Some(Given::InOrder(items)) => Vec::from_iter(items.iter().map(Pattern::to_string)),
            Some(Given::ByName(fields)) => fields.iter().map(|(name, value)| format!("{name} = {value}")).collect(),
        };
        Some(format!("{}({})", self.action.as_deref().unwrap_or("an action"), short(&words.join(", "))))
    }
}

/// A text that is cut where it would fill more than a few lines.
pub(super) fn short(text: &str) -> String {
    text.char_indices().nth(300).map_or_else(|| text.to_owned(), |(end, _)| format!("{} ...", &text[..end]))
}

impl Given {
    /// Without `choices` the step is not complete, and what has no value yet may fit.
    pub fn fits(&self, names: &[String], values: &[Option<Value<'_>>], choices: Option<&[(&str, Value<'_>)]>) -> bool {
        let at = |position: usize, own: &Pattern| match (own, values[position]) {
            // A report gives a long argument by the name of its parameter.
            (Pattern::Source(text), _) if *text == names[position] => true,
            (_, Some(value)) => own.fits(value, Extent::Part),
            (_, None) => choices.is_none() || *own == Pattern::Any,
        };
        match self {
            Self::InOrder(items) => items
                .iter()
                .enumerate()
                .all(|(index, own)| if index < values.len() { at(index, own) } else { *own == Pattern::Any }),
            Self::ByName(fields) => {
                fields.iter().all(|(name, own)| match names.iter().position(|known| known == name) {
                    Some(position) => at(position, own),
                    None => {
                        let is_it =
                            |(known, value): &(&str, Value<'_>)| known == name && own.fits(*value, Extent::Part);
                        *own == Pattern::Any || choices.is_none_or(|choices| choices.iter().any(is_it))
                    }
                })
            }
        }
    }
}

impl Arguments for Given {
    fn may_fit(&self, operator: &Operator, values: &[Option<Value<'_>>]) -> bool {
        self.fits(&operator.parameters, values, None)
    }

    fn fit(&self, operator: &Operator, values: &[Option<Value<'_>>], choices: &[(&str, Value<'_>)]) -> bool {
        self.fits(&operator.parameters, values, Some(choices))
    }

    fn integer(&self, operator: &Operator, position: usize) -> Option<i64> {
        let own = match self {
            Self::InOrder(items) => items.get(position)?,
            Self::ByName(fields) => &fields.iter().find(|(name, _)| *name == operator.parameters[position])?.1,
        };
        if let Pattern::Int(number) = own { Some(*number) } else { None }
    }
}
