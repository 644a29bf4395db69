//! Reads the file of `-dumpTrace tlc`, which holds the same record as that of `-dumpTrace json`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::{Value as Json, json};
use tlcrs_eval::{Context, Interpreter, Store};
use tlcrs_library::Settings;
use tlcrs_model::Model;
use tlcrs_value::{Datum, Value, deeper};

use crate::Failure;

const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The record as JSON, if the file is a compressed one.
pub(super) fn read(path: &Path, model: &Model) -> Result<Option<Json>, Failure> {
    let mut start = [0; 2];
    // What is read from a pipe would be lost to the reader of JSON.
    if !path.is_file() || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_err() || start != GZIP {
        return Ok(None);
    }
    let store = Store::default();
    let context = Context::new(model, &Settings::default(), &store, &|_| {});
    let (file, mut interpreter) = (context.run.heap.string(&path.to_string_lossy()), Interpreter::new(&context));
    let record =
        interpreter.enter(|machine, _| tlcrs_library::deserialize(machine, &[file, Value::TRUE]).map(Datum::of));
    let problem = interpreter.scratch().failure.take().map(|failure| failure.message).unwrap_or_default();
    record.map(|record| Some(as_json(&record))).map_err(|_| Failure::other(problem))
}

fn as_json(value: &Datum) -> Json {
    deeper(|| match (value, value.fields()) {
        (_, Some(fields)) => fields.into_iter().map(|(name, field)| (name, as_json(field))).collect(),
        (Datum::Bool(truth), _) => json!(truth),
        (Datum::Int(number), _) => json!(number),
        (Datum::Str(text) | Datum::ModelValue(text), _) => json!(text),
        (Datum::Set(items) | Datum::Tuple(items), _) => items.iter().map(as_json).collect(),
        (Datum::Function(entries), _) => {
            json!({ "#map": Json::from_iter(entries.iter().map(|(key, result)| json!([as_json(key), as_json(result)]))) })
        }
        // TLC writes a set of integers as an interval if it was made as one.
        (other, _) => {
            let text = other.to_string();
            let bounds =
                text.split_once("..").and_then(|(low, high)| low.parse::<i64>().ok().zip(high.parse::<i64>().ok()));
            let bounds = bounds.filter(|(low, high)| high - low < Settings::default().max_set_size as i64);
            bounds.map_or_else(|| json!({ "#unserializable": text }), |(low, high)| (low..=high).collect())
        }
    })
}
