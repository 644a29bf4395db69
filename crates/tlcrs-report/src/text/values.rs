//! Breaks long values over lines, as TLC does.

use std::fmt::{self, Write};

use tlcrs_check::Value;

const WIDTH: usize = 80;

/// How much deeper than its key a value stands when it has a line of its own.
const VALUE_INDENT: usize = 4;

/// A value within 80 columns, as far as its atoms allow.
pub fn wrapped(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, 0, 0);
    text
}

/// Writes `value`, which begins at column `indent` and has `after` characters behind it.
fn write_value(out: &mut String, value: &Value, indent: usize, after: usize) {
    if let Some(line) = one_line(format_args!("{value}"), indent + after) {
        return out.push_str(&line);
    }
    stacker::maybe_grow(64 << 10, 1 << 20, || match value {
        Value::Set(items) if !items.is_empty() => {
            write_list(out, ["{ ", ",", " }"], items, indent, after, write_value);
        }
        Value::Tuple(items) if !items.is_empty() => {
            write_list(out, ["<< ", ",", " >>"], items, indent, after, write_value);
        }
        Value::Function(entries) => match value.fields() {
            Some(fields) => write_list(out, ["[ ", ",", " ]"], &fields, indent, after, write_field),
            None => write_list(out, ["( ", " @@", " )"], entries, indent, after, write_entry),
        },
        atom => out.push_str(&atom.to_string()),
    });
}

fn write_list<T>(
    out: &mut String,
    [open, separator, close]: [&str; 3],
    items: &[T],
    indent: usize,
    after: usize,
    write_item: impl Fn(&mut String, &T, usize, usize),
) {
    out.push_str(open);
    let indent = indent + open.len();
    for (index, item) in items.iter().enumerate() {
        if index + 1 < items.len() {
            write_item(out, item, indent, separator.len());
            out.push_str(separator);
            new_line(out, indent);
        } else {
            write_item(out, item, indent, after + close.len());
        }
    }
    out.push_str(close);
}

fn write_field(out: &mut String, (name, value): &(&str, &Value), indent: usize, after: usize) {
    if let Some(line) = one_line(format_args!("{name} |-> {value}"), indent + after) {
        return out.push_str(&line);
    }
    out.extend([name, " |->"]);
    write_below(out, value, indent, after);
}

fn write_entry(out: &mut String, (key, value): &(Value, Value), indent: usize, after: usize) {
    if let Some(line) = one_line(format_args!("{key} :> {value}"), indent + after) {
        return out.push_str(&line);
    }
    write_value(out, key, indent, " :>".len());
    out.push_str(" :>");
    write_below(out, value, indent, after);
}

fn write_below(out: &mut String, value: &Value, indent: usize, after: usize) {
    new_line(out, indent + VALUE_INDENT);
    write_value(out, value, indent + VALUE_INDENT, after);
}

/// Indentation stops growing at the margin, or a deep value would take quadratic space.
fn new_line(out: &mut String, indent: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', indent.min(WIDTH)));
}

/// The text, if it fits on a line of which `taken` columns are in use. Formatting stops as soon as
/// it does not, so a large value is not formatted once for each level of its nesting.
fn one_line(text: fmt::Arguments<'_>, taken: usize) -> Option<String> {
    let mut line = Line { text: String::new(), room: WIDTH.checked_sub(taken)? };
    line.write_fmt(text).ok().map(|()| line.text)
}

struct Line {
    text: String,
    room: usize,
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.room = self.room.checked_sub(text.chars().count()).ok_or(fmt::Error)?;
        self.text.push_str(text);
        Ok(())
    }
}
