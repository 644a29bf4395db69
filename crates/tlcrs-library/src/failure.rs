//! Evaluation errors. One waits in the worker while `Err(Fail)` unwinds, and gathers its location.

use tlcrs_model::Span;
use tlcrs_value::{Datum, Value};

use crate::tlc_text::TlcText;

const LONGEST_VALUE: usize = 600;

/// Says that the worker holds a [`Failure`]. It has no size, so a result fits a register.
pub struct Fail(pub(crate) ());

/// The result of an evaluation.
pub type Res<T> = Result<T, Fail>;

/// An error on its way out of an evaluation.
pub struct Failure {
    /// Its class, or nothing if work that was done ahead of time ran out of fuel.
    pub kind: Option<ErrorKind>,
    /// What went wrong, with the offending values.
    pub message: String,
    /// The innermost expression that it has passed through.
    pub span: Option<Span>,
    /// The operator calls that it has passed through, innermost first.
    pub calls: Vec<Call>,
    /// Whether it came from one point of a function that was computed in full.
    pub at_one_point: bool,
    /// What TLC may say of it, if an `AssertError` asks.
    pub tlc_texts: Vec<TlcText>,
}

/// The classes of evaluation errors.
#[derive(Clone, Debug, PartialEq)]
pub enum ErrorKind {
    /// A bad index, a clash of kinds, a read of an unassigned variable and the like.
    Ordinary,
    /// A failed `Assert`, with its second argument.
    Assert(Datum),
    /// Overflow, division by zero, or another bad argument of a standard operator.
    Argument,
    /// Init or an action left these variables without a value.
    Unassigned(Vec<String>),
    /// Recursion went past the limit.
    Recursion,
    /// Something that tlcrs cannot evaluate, or that no flag has allowed.
    Unsupported,
    /// `AssertError` met an error for which TLC's text is not known.
    UnknownTlcText,
    /// The config does not fit the spec, as when a PROPERTY is a bare action.
    Misfit,
    /// An optimisation gave another result than the plain way: a fault of tlcrs itself.
    Audit,
}

/// One operator call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The operator's name.
    pub name: String,
    /// Where it is called.
    pub span: Span,
}

/// The end of a message about a key that a record lacks: ` Hint: did you mean …?`, if it has a field like that.
pub fn near_field(record: Value, key: Value) -> String {
    let fields = record.map_domain().into_iter().flat_map(|domain| domain.items()).filter_map(|field| field.as_str());
    let hint = key.as_str().and_then(|key| tlcrs_model::did_you_mean(key, fields));
    hint.map(|hint| format!(" Hint: {hint}")).unwrap_or_default()
}

/// A value for a message, cut short if it is long.
pub fn shown(value: Value) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(end.., " ...");
    }
    text
}
