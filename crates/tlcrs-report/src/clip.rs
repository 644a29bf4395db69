//! Cuts values down to what a person can read.

use tlcrs_check::Value;

/// A value in a trace keeps so many of its parts, over all levels.
const MOST_PARTS: usize = 2_000;
const LONGEST_LINE: usize = 400;

/// A value on one line, cut short if it would fill the screen.
pub fn abridged(value: &Value) -> String {
    let mut text = clipped(value).to_string();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_LINE) {
        text.replace_range(end.., " ...");
    }
    text
}

/// A value with `... 7 more` in place of the parts past the most.
pub fn clipped(value: &Value) -> Value {
    clip(value, &mut { MOST_PARTS })
}

fn clip(value: &Value, room: &mut usize) -> Value {
    let entry = |(key, value): &(Value, Value), room: &mut usize| (clip(key, room), clip(value, room));
    match value {
        Value::Set(items) => Value::Set(first(items, room, clip, |rest| rest)),
        Value::Tuple(items) => Value::Tuple(first(items, room, clip, |rest| rest)),
        Value::Function(entries) => {
            Value::Function(first(entries, room, entry, |rest| (rest, Value::Symbolic("...".into()))))
        }
        atom => atom.clone(),
    }
}

/// As many items as there is room for, and then one that stands for the others.
fn first<T>(items: &[T], room: &mut usize, clip: impl Fn(&T, &mut usize) -> T, gap: impl Fn(Value) -> T) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        let Some(left) = room.checked_sub(1) else {
            kept.push(gap(Value::Symbolic(format!("... {} more", items.len() - kept.len()))));
            break;
        };
        *room = left;
        kept.push(clip(item, room));
    }
    kept
}

/// `t = t1, k = k2`
pub fn bindings(witnesses: &[(String, Value)]) -> String {
    let binding = |(name, value): &(String, Value)| format!("{name} = {}", abridged(value));
    witnesses.iter().map(binding).collect::<Vec<_>>().join(", ")
}
