//! Sets and functions that are described and not listed. The interpreter gives them their meaning.

use crate::value::LOOSE;
use crate::{Arena, Datum, Kind, Value, hash};

/// What a symbolic value describes. Each form says what its parts are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `Nat`
    Nat,
    /// `Int`
    Int,
    /// `Real`
    Real,
    /// `STRING`
    Strings,
    /// The set of everything.
    Any,
    /// `a..b`, not empty.
    Interval,
    /// `SUBSET a`
    PowerSet,
    /// The subsets of the listed set `a` that have `b` elements, where `b` is at most its size.
    SubsetsOfSize,
    /// `Seq(a)`
    Sequences,
    /// `[a -> b]`
    Functions,
    /// A product or a set of records: `a` maps each position or field to its set.
    Product,
    /// `{a, b, …}`, not yet sorted.
    Listed,
    /// `UNION a`
    Union,
    /// `a \cap b`
    Intersection,
    /// `a \ b`
    Difference,
    /// The elements of `b` that the closure `a` accepts.
    Filter,
    /// The function on `b` that the closure `a` computes.
    Lambda,
    /// `[a EXCEPT ![b] = c]`
    Patched,
    /// The interpreter's own: code with its variables. The parts identify it.
    Closure,
}

const FORMS: [Form; 19] = {
    use Form::*;
    [
        Nat,
        Int,
        Real,
        Strings,
        Any,
        Interval,
        PowerSet,
        SubsetsOfSize,
        Sequences,
        Functions,
        Product,
        Listed,
        Union,
        Intersection,
        Difference,
        Filter,
        Lambda,
        Patched,
        Closure,
    ]
};

impl Form {
    pub(crate) fn is_closure(self) -> bool {
        self == Form::Closure
    }

    /// Whether it describes a function and not a set.
    pub fn is_function(self) -> bool {
        matches!(self, Form::Lambda | Form::Patched)
    }
}

impl Arena {
    /// A symbolic value.
    pub fn symbolic(&mut self, form: Form, parts: &[Value]) -> Value {
        let start = hash::entry(LOOSE, form as u64);
        let hash = parts.iter().fold(start, |sum, part| hash::entry(sum, part.hash()));
        self.node(Kind::Symbolic as u64 | LOOSE, hash, form as u64, [parts])
    }
}

impl Value {
    /// What it describes, if it is symbolic.
    #[inline]
    pub fn form(self) -> Option<Form> {
        (self.kind() == Kind::Symbolic).then(|| FORMS[self.header().extra as usize])
    }

    /// Whether it is a set, listed or not.
    pub fn is_set(self) -> bool {
        let describes_set = |form: Form| !form.is_function() && !form.is_closure();
        self.kind() == Kind::Set || self.form().is_some_and(describes_set)
    }
}

pub(crate) fn describe(form: Form, parts: &[Value]) -> String {
    let operand = |at: usize| match parts[at].form() {
        Some(Form::Interval | Form::PowerSet | Form::Union | Form::Intersection | Form::Difference) => {
            format!("({})", parts[at])
        }
        _ => parts[at].to_string(),
    };
    let joined = |items: &mut dyn Iterator<Item = String>, glue| items.collect::<Vec<_>>().join(glue);
    match form {
        Form::Nat | Form::Int | Form::Real => format!("{form:?}"),
        Form::Strings => "STRING".into(),
        Form::Any => "ANY".into(),
        Form::Interval => format!("{}..{}", parts[0], parts[1]),
        Form::PowerSet => format!("SUBSET {}", operand(0)),
        Form::SubsetsOfSize => format!("kSubset({}, {})", parts[1], parts[0]),
        Form::Sequences => format!("Seq({})", parts[0]),
        Form::Functions => format!("[{} -> {}]", parts[0], parts[1]),
        Form::Product => match Datum::of(parts[0]).fields() {
            Some(fields) => {
                let mut fields = fields.iter().map(|(name, set)| format!("{name} : {set}"));
                format!("[{}]", joined(&mut fields, ", "))
            }
            None => format!("({})", joined(&mut parts[0].items().iter().map(Value::to_string), " \\X ")),
        },
        Form::Listed => format!("{{{}}}", joined(&mut parts.iter().map(Value::to_string), ", ")),
        Form::Union => format!("UNION {}", operand(0)),
        Form::Intersection => format!("{} \\cap {}", operand(0), operand(1)),
        Form::Difference => format!("{} \\ {}", operand(0), operand(1)),
        Form::Filter => format!("{{x \\in {} : <expression>}}", parts[1]),
        Form::Lambda => format!("[x \\in {} |-> <expression>]", parts[1]),
        Form::Patched => format!("[{} EXCEPT ![{}] = {}]", parts[0], parts[1], parts[2]),
        Form::Closure => "<operator>".into(),
    }
}
