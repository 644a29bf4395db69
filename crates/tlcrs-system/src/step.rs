//! What a trace says of each of its steps.

use std::fmt::{self, Display, Formatter};

use tlcrs_model::Span;
use tlcrs_value::Datum;

/// The action that took a step.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionLabel {
    /// The last operator unfolded on the way to it.
    pub name: String,
    /// That operator's parameters with their values, if all are constant.
    pub arguments: Vec<(String, Datum)>,
    /// Where it is written.
    pub span: Span,
    /// The same, from the name of its definition on, unless it is one disjunct of that.
    pub source: Span,
}

/// One state of a trace.
#[derive(Clone, Debug)]
pub struct Step {
    /// How it was reached; nothing for an initial state.
    pub action: Option<ActionLabel>,
    /// Its variables in TLC's order, or the fields of its ALIAS. An unassigned one has no value.
    pub variables: Vec<(String, Option<Datum>)>,
}

/// `Send(p1, "ack")`
impl Display for ActionLabel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.arguments.iter().map(|(_, value)| value.to_string()).collect();
        if values.is_empty() { f.write_str(&self.name) } else { write!(f, "{}({})", self.name, values.join(", ")) }
    }
}
