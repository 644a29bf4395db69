//! Counterexamples.

use crate::{Location, Value, pluscal};

/// A behaviour of the spec. For an invariant, an action property or a deadlock, a search gives a
/// shortest one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// Its states, from an initial one on.
    pub states: Vec<State>,
    /// How it goes on for ever, if it violates a liveness property.
    pub cycle: Option<Cycle>,
}

/// One state of a trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The action that led here. An initial state has none.
    pub action: Option<Action>,
    /// The variables in TLC's order, or the fields of the config's ALIAS. A variable that the
    /// action failed to assign has no value.
    pub variables: Vec<(String, Option<Value>)>,
    /// The same by process, in an explained trace of a PlusCal algorithm.
    #[doc(hidden)]
    pub pluscal: Option<pluscal::Snapshot>,
    /// The spec's own variables, if `variables` shows something else.
    #[doc(hidden)]
    pub real: Option<Vec<(String, Option<Value>)>>,
}

impl State {
    /// The spec's own variables, even under an ALIAS.
    pub fn real_variables(&self) -> &[(String, Option<Value>)] {
        self.real.as_ref().unwrap_or(&self.variables)
    }

    /// The value of a variable.
    pub fn get(&self, variable: &str) -> Option<&Value> {
        let (_, value) = self.variables.iter().find(|(name, _)| name == variable)?;
        value.as_ref()
    }
}

/// The part of the next-state relation that took a step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// The name of its definition.
    pub name: String,
    /// That definition's parameters with their values, if all are constant.
    pub arguments: Vec<(String, Value)>,
    /// Where it is written.
    pub location: Location,
    #[doc(hidden)]
    pub innermost: InnermostAction,
}

impl Action {
    /// The value of an argument of the innermost action, or of a variable that an `\E` chose for the step, by its
    /// name. The steps of [`traces`](crate::behaviours::traces) have all of those.
    pub fn pick(&self, name: &str) -> Option<&Value> {
        let mut picks = self.innermost.arguments.iter().chain(self.innermost.choices.iter().rev());
        picks.find(|(own, _)| own == name).map(|(_, value)| value)
    }
}

/// The action that an explained trace shows. Where TLC names a step `Next`, this may be the `Send`
/// inside it that took the step.
#[derive(Clone, Debug, PartialEq)]
pub struct InnermostAction {
    /// `Send(p1, "ack")`. A long argument is given by its name.
    pub call: String,
    /// The name of its definition.
    pub name: String,
    /// That definition's parameters with their values.
    pub arguments: Vec<(String, Value)>,
    /// The long arguments, and the other values that the step chose.
    pub choices: Vec<(String, Value)>,
    /// Its text, with the head of its definition.
    pub source: Location,
    /// Its process and its label, in an explained trace of a PlusCal algorithm.
    pub step: Option<pluscal::Step>,
}

/// The endless part of a behaviour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cycle {
    /// The last state repeats.
    Stuttering,
    /// A step leads from the last state back to an earlier one.
    #[non_exhaustive]
    Back {
        /// That state's index in [`Trace::states`].
        to: usize,
        /// The step.
        action: Option<Action>,
    },
}

impl Cycle {
    /// The index of the state that a step leads back to, with that step; nothing for stuttering.
    #[doc(hidden)]
    pub fn back(&self) -> Option<(usize, Option<&Action>)> {
        match self {
            Self::Stuttering => None,
            Self::Back { to, action } => Some((*to, action.as_ref())),
        }
    }
}
