//! The fields of an ALIAS that are drawings.

use maud::html;
use tlcrs_check::Value;

const SHAPES: [&str; 11] =
    ["svg", "g", "rect", "circle", "ellipse", "line", "path", "polygon", "polyline", "text", "defs"];

/// The markup of a string of SVG, or of an element of the module SVG. It is the spec's own, and not to be
/// trusted: `picture.js` keeps it inert.
pub fn markup(value: &Value) -> Option<String> {
    match value {
        Value::Str(text) => {
            let text = text.trim_start();
            let start = if text.starts_with("<?xml") || text.starts_with("<!") { text.find("<svg")? } else { 0 };
            let tag = text[start..].strip_prefix('<')?.split(|c: char| c.is_whitespace() || "/>".contains(c)).next()?;
            (SHAPES.contains(&tag) && text.trim_end().ends_with('>')).then(|| text[start..].to_owned())
        }
        _ => {
            let mut text = String::new();
            SHAPES.contains(&string(field(value, "name")?)?).then(|| element(value, &mut text))??;
            Some(text)
        }
    }
}

fn element(value: &Value, out: &mut String) -> Option<()> {
    let escaped = |text: &str| html! { (text) }.into_string();
    let name = escaped(string(field(value, "name")?)?);
    out.extend(["<", &name]);
    if let Value::Function(attributes) = field(value, "attrs")? {
        for (key, value) in attributes {
            let value = string(value).map_or_else(|| value.to_string(), str::to_owned);
            out.extend([" ", &escaped(&string(key)?.replace('_', "-")), "=\"", &escaped(&value), "\""]);
        }
    }
    out.extend([">", &escaped(field(value, "innerText").and_then(string).unwrap_or_default())]);
    let children: Vec<_> = match field(value, "children")? {
        Value::Tuple(items) | Value::Set(items) => items.iter().collect(),
        Value::Function(entries) => entries.iter().map(|(_, child)| child).collect(),
        _ => return None,
    };
    for child in children {
        stacker::maybe_grow(64 << 10, 1 << 20, || element(child, out))?;
    }
    out.extend(["</", &name, ">"]);
    Some(())
}

fn field<'v>(record: &'v Value, name: &str) -> Option<&'v Value> {
    let Value::Function(entries) = record else { return None };
    entries.iter().find(|(key, _)| string(key) == Some(name)).map(|(_, value)| value)
}

fn string(value: &Value) -> Option<&str> {
    if let Value::Str(text) = value { Some(text) } else { None }
}
