//! Json.

use serde_json::Value as Json;
use tlcrs_ir::Traits;
use tlcrs_value::{Kind, Value, deeper};

use super::files::{Mode, parsed_once, read_file, unquoted, write_file};
use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("ToJson", 1, |host, args| to_string(host, args[0], Shape::Natural)),
    Native::strict("ToJsonArray", 1, |host, args| to_string(host, args[0], Shape::Array)),
    Native::strict("ToJsonObject", 1, |host, args| to_string(host, args[0], Shape::Object)),
    Native::strict("JsonSerialize", 2, |host, args| {
        let value = host.materialise(args[1])?;
        if !value.is_function() || value.kind() == Kind::Map && value.key(0).as_str().is_none() {
            return Err(host.wrong_argument("second argument of JsonSerialize", "a sequence or record", args[1]));
        }
        let mut text = String::new();
        write(host, args[1], Shape::Natural, &mut text)?;
        write_file(host, args[0], &text, Mode::Replace)
    })
    .with(Traits::IMPURE),
    Native::strict("ndJsonSerialize", 2, |host, args| {
        let values = host.sequence_argument("second argument of ndJsonSerialize", args[1])?;
        let text = to_lines(host, values)?;
        write_file(host, args[0], &text, Mode::Replace)
    })
    .with(Traits::IMPURE),
    Native::strict("JsonDeserialize", 1, |host, args| {
        parsed_once(host, "JsonDeserialize", args, |host, args| {
            let text = read_file(host, args[0])?;
            parse(host, &text, || args[0].to_string())
        })
    })
    .with(Traits::IMPURE),
    Native::strict("ndJsonDeserialize", 1, |host, args| {
        parsed_once(host, "ndJsonDeserialize", args, |host, args| from_lines(host, args[0]))
    })
    .with(Traits::IMPURE),
];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Natural,
    Array,
    Object,
}

fn to_string<'v>(host: &mut dyn Host<'v>, value: Value<'v>, shape: Shape) -> Res<Value<'v>> {
    let mut text = String::new();
    write(host, value, shape, &mut text)?;
    Ok(host.run().heap.string(&text))
}

pub(super) fn to_lines<'v>(host: &mut dyn Host<'v>, values: Value<'v>) -> Res<String> {
    let mut text = String::new();
    for &value in host.sequence(values)?.items() {
        write(host, value, Shape::Natural, &mut text)?;
        text.push('\n');
    }
    Ok(text)
}

/// An object's keys stay in TLC's order. Those of a sequence count from zero.
fn write<'v>(host: &mut dyn Host<'v>, value: Value<'v>, shape: Shape, out: &mut String) -> Res<()> {
    let value = host.materialise(value)?;
    let is_object = match (value.kind(), shape) {
        (Kind::Symbolic, _) => return Err(host.bad_argument("a finite value", value)),
        (Kind::Set | Kind::Tuple, Shape::Natural | Shape::Array) => false,
        (Kind::Map, Shape::Natural) | (Kind::Map | Kind::Tuple, Shape::Object) => true,
        (_, Shape::Array) => return Err(host.bad_argument("a sequence or a set", value)),
        (_, Shape::Object) => return Err(host.bad_argument("a function", value)),
        (_, Shape::Natural) => {
            let scalar = value.as_bool().map(Json::from).or(value.as_int().map(Json::from));
            out.push_str(&scalar.unwrap_or_else(|| value.text().into()).to_string());
            return Ok(());
        }
    };
    out.push(if is_object { '{' } else { '[' });
    for (at, &item) in value.items().iter().enumerate() {
        out.extend((at > 0).then_some(','));
        if is_object {
            let key = if value.kind() == Kind::Map { value.key(at) } else { Value::count(at) };
            out.push_str(&format!("{}:", Json::from(unquoted(key))));
        }
        deeper(|| write(host, item, Shape::Natural, out))?;
    }
    out.push(if is_object { '}' } else { ']' });
    Ok(())
}

pub(super) fn from_lines<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<Value<'v>> {
    let text = read_file(host, file)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let values = lines.map(|(number, line)| parse(host, line, || format!("line {number} of {file}")));
    let values = values.collect::<Res<Vec<_>>>()?;
    Ok(host.arena().tuple(&values))
}

fn parse<'v>(host: &mut dyn Host<'v>, text: &str, place: impl Fn() -> String) -> Res<Value<'v>> {
    let value = serde_json::from_str(text).map_err(|error| error.to_string()).and_then(|json| convert(host, &json));
    value.map_err(|problem| host.fail(format!("Cannot read the JSON in {}: {problem}.", place())))
}

fn convert<'v>(host: &mut dyn Host<'v>, json: &Json) -> Result<Value<'v>, String> {
    match json {
        Json::Bool(truth) => Ok(Value::bool(*truth)),
        Json::String(text) => Ok(host.run().heap.string(text)),
        Json::Null => Err("no TLA+ value is null".to_owned()),
        Json::Number(_) => {
            // Many loggers write 3 as `3.0`. Below this size a float is exact.
            let whole = json.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 2f64.powi(53)).map(|n| n as i64);
            let integer = json.as_i64().or(whole).and_then(Value::int);
            // Logs have timestamps that no spec reads. A typed model value fails wherever a number is due.
            Ok(integer.unwrap_or_else(|| host.run().heap.model_value(&format!("n_{json}"))))
        }
        Json::Array(items) => {
            let items = items.iter().map(|item| convert(host, item)).collect::<Result<Vec<_>, _>>()?;
            Ok(host.arena().tuple(&items))
        }
        Json::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| Ok((name.as_str(), convert(host, field)?)));
            let fields = fields.collect::<Result<Vec<_>, String>>()?;
            Ok(host.record(&fields))
        }
    }
}
