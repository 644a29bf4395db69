//! Values as plain owned trees, for reports that outlive a run.

use std::fmt::{self, Display, Formatter, Write};

use crate::form::Form;
use crate::stack::deeper;
use crate::value::{Kind, Value};

/// A value that owns its memory. Elements and keys are in TLC's order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Datum {
    /// `TRUE` or `FALSE`.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A string.
    Str(String),
    /// A model value, by name.
    ModelValue(String),
    /// A finite set.
    Set(Vec<Datum>),
    /// A function on `1..n`, the empty function included.
    Tuple(Vec<Datum>),
    /// Any other function, records included.
    Function(Vec<(Datum, Datum)>),
    /// A value that cannot be listed, such as `Nat`, as text.
    Symbolic(String),
}

impl Datum {
    #[doc(hidden)]
    pub fn of(value: Value) -> Datum {
        let items = || value.items().iter().copied().map(Datum::of).collect();
        let text = || value.text().unwrap_or_default().to_owned();
        deeper(|| match (value.kind(), value.form()) {
            (_, Some(form)) => Datum::Symbolic(describe(form, value.items())),
            (Kind::Bool, _) => Datum::Bool(value == Value::TRUE),
            (Kind::Str, _) => Datum::Str(text()),
            (Kind::Model, _) => Datum::ModelValue(text()),
            (Kind::Set, _) => Datum::Set(items()),
            (Kind::Tuple, _) => Datum::Tuple(items()),
            (Kind::Map, _) => Datum::Function(value.entries().map(|(k, v)| (Datum::of(k), Datum::of(v))).collect()),
            (Kind::Int | Kind::Symbolic, _) => Datum::Int(value.as_int().unwrap_or_default()),
        })
    }

    /// The fields, if this is a function whose keys can all be written as field names.
    pub fn fields(&self) -> Option<Vec<(&str, &Datum)>> {
        let Datum::Function(entries) = self else {
            return None;
        };
        entries
            .iter()
            .map(|(key, value)| match key {
                Datum::Str(name) if is_field_name(name) => Some((name.as_str(), value)),
                _ => None,
            })
            .collect()
    }
}

fn is_field_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && name.chars().any(|c| c.is_ascii_alphabetic())
        && !name.starts_with("WF_")
        && !name.starts_with("SF_")
}

/// Prints TLA+ on one line.
impl Display for Datum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        deeper(|| match self {
            Datum::Bool(truth) => f.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Datum::Int(n) => write!(f, "{n}"),
            Datum::Str(text) => quoted(f, text),
            Datum::ModelValue(text) | Datum::Symbolic(text) => f.write_str(text),
            Datum::Set(items) => list(f, ["{", ", ", "}"], items, |f, item| item.fmt(f)),
            Datum::Tuple(items) => list(f, ["<<", ", ", ">>"], items, |f, item| item.fmt(f)),
            Datum::Function(entries) => match self.fields() {
                Some(fields) => list(f, ["[", ", ", "]"], &fields, |f, (name, value)| write!(f, "{name} |-> {value}")),
                None => list(f, ["(", " @@ ", ")"], entries, |f, (key, value)| write!(f, "{key} :> {value}")),
            },
        })
    }
}

fn list<T>(
    f: &mut Formatter<'_>,
    [open, separator, close]: [&str; 3],
    items: &[T],
    show: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            f.write_str(separator)?;
        }
        show(f, item)?;
    }
    f.write_str(close)
}

fn quoted(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' => f.write_str("\\\"")?,
            '\\' => f.write_str("\\\\")?,
            '\n' => f.write_str("\\n")?,
            '\t' => f.write_str("\\t")?,
            '\r' => f.write_str("\\r")?,
            '\x0c' => f.write_str("\\f")?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

fn describe(form: Form, parts: &[Value]) -> String {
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
        Form::Closure | Form::Thunk => "<operator>".into(),
    }
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Datum::of(*self).fmt(f)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
