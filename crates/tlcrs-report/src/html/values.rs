//! Values with their changes marked.

use std::collections::{HashMap, HashSet};

use maud::{Markup, html};
use tlcrs_check::Value;

use crate::changes::{self, Change, Edit, NO_VALUE};
use crate::clip::clipped;

/// A variable's row in the table of a state.
pub fn row(name: &str, value: Option<&Value>, old: Option<&Value>) -> Markup {
    html! {
        tr.changed[old != value] {
            th { code { (name) } }
            td { code {
                @match value {
                    Some(value) => (highlighted(&clipped(value), old.map(clipped).as_ref())),
                    None => mark.bad { (NO_VALUE) },
                }
            } }
        }
    }
}

pub fn change(Change { path, edit }: &Change) -> Markup {
    let side = |value: &Option<Value>| value.as_ref().map_or(NO_VALUE.to_owned(), |value| clipped(value).to_string());
    html! {
        (path)
        @match edit {
            Edit::Added(items) => { " + " mark.good { (clipped(items)) } }
            Edit::Removed(items) => { " - " mark.bad { (clipped(items)) } }
            Edit::Replaced(old, new) => { ": " mark.bad { (side(old)) } " → " mark.good { (side(new)) } }
        }
    }
}

/// A value with the parts marked that `old` does not have.
fn highlighted(value: &Value, old: Option<&Value>) -> Markup {
    if old == Some(value) {
        return html! { (value) };
    }
    if let (Value::Set(items), Some(Value::Set(old))) = (value, old) {
        let old: HashSet<&Value> = old.iter().collect();
        let item = |item| highlighted(item, old.get(item).copied());
        return enclosed(["{", ", ", "}"], items.iter().map(item));
    }
    let (Some(entries), Some(old)) = (changes::entries(value), old.and_then(changes::entries)) else {
        return html! { mark.good { (value) } };
    };
    let old: HashMap<Value, &Value> = old.into_iter().collect();
    let part = |(key, part): &(Value, &Value)| {
        stacker::maybe_grow(64 << 10, 1 << 20, || highlighted(part, old.get(key).copied()))
    };
    match (value, value.fields()) {
        (Value::Tuple(_), _) => enclosed(["<<", ", ", ">>"], entries.iter().map(part)),
        (_, Some(fields)) => {
            let field = |((name, _), entry): (&(&str, _), _)| html! { (name) " |-> " (part(entry)) };
            enclosed(["[", ", ", "]"], fields.iter().zip(&entries).map(field))
        }
        _ => enclosed(["(", " @@ ", ")"], entries.iter().map(|entry| html! { (entry.0) " :> " (part(entry)) })),
    }
}

fn enclosed([open, separator, close]: [&str; 3], items: impl Iterator<Item = Markup>) -> Markup {
    html! { (open) @for (index, item) in items.enumerate() { @if index > 0 { (separator) } (item) } (close) }
}
