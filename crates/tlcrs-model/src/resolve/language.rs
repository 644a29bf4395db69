//! The names that the language itself defines.

use crate::term::Form;
use crate::{Builtin, Closing};

/// Those that are words, for spelling hints.
pub(super) const WORDS: [&str; 4] = ["TRUE", "FALSE", "BOOLEAN", "STRING"];

/// The form and the arity of the operator with this canonical name.
pub(super) fn operator(name: &str) -> Option<(Form, usize)> {
    let (builtin, arity) = match name {
        "TRUE" => return Some((Form::Bool(true), 0)),
        "FALSE" => return Some((Form::Bool(false), 0)),
        "ENABLED" => return Some((Form::Closed(Closing::Enabled), 1)),
        "\\cdot" => return Some((Form::Closed(Closing::Compose), 2)),
        "BOOLEAN" => (Builtin::Booleans, 0),
        "STRING" => (Builtin::Strings, 0),
        "~" => (Builtin::Not, 1),
        "SUBSET" => (Builtin::PowerSet, 1),
        "UNION" => (Builtin::BigUnion, 1),
        "DOMAIN" => (Builtin::Domain, 1),
        "'" => (Builtin::Prime, 1),
        "UNCHANGED" => (Builtin::Unchanged, 1),
        "[]" => (Builtin::Always, 1),
        "<>" => (Builtin::Eventually, 1),
        "/\\" => (Builtin::And, 2),
        "\\/" => (Builtin::Or, 2),
        "=>" => (Builtin::Implies, 2),
        "<=>" => (Builtin::Equivalent, 2),
        "=" => (Builtin::Equal, 2),
        "/=" => (Builtin::NotEqual, 2),
        "\\in" => (Builtin::In, 2),
        "\\notin" => (Builtin::NotIn, 2),
        "\\subseteq" => (Builtin::SubsetEq, 2),
        "\\cup" => (Builtin::Union, 2),
        "\\cap" => (Builtin::Intersection, 2),
        "\\" => (Builtin::Difference, 2),
        "\\X" => (Builtin::Product, 2),
        "~>" => (Builtin::LeadsTo, 2),
        "-+->" => (Builtin::WhilePlus, 2),
        _ => return None,
    };
    Some((Form::Builtin(builtin), arity))
}
