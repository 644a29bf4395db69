//! A counterexample in TLC's binary format for values, as `-dumpTrace tlc` writes it.

use std::io::Write;

use flate2::{Compression, GzBuilder};
use tlcrs_value::{Datum, deeper};

use super::value_stream::{
    BOOLEAN, FUNCTION, INTEGER, INTERVAL, MODEL_VALUE, RECORD, SET, TUPLE, UNSORTED_KEYS, write_latin_1, write_natural,
};

/// The comment in the file's gzip header, by which a later run knows it for one of ours.
pub const TRACE_COMMENT: &str = "tlcrs counterexample";

/// The bytes of the file. `model_values` are the config's. The error is a part that the format cannot hold.
pub fn trace_file(value: &Datum, model_values: &[String]) -> Result<Vec<u8>, Datum> {
    let mut bytes = Vec::new();
    write(value, model_values, &mut bytes).map_err(Datum::clone)?;
    let mut encoder = GzBuilder::new().comment(TRACE_COMMENT).write(Vec::new(), Compression::default());
    Ok(encoder.write_all(&bytes).and_then(|()| encoder.finish()).expect("writing to memory succeeds"))
}

fn write<'d>(value: &'d Datum, model_values: &[String], out: &mut Vec<u8>) -> Result<(), &'d Datum> {
    let mut parts = Vec::new();
    match value {
        Datum::Bool(truth) => out.extend([BOOLEAN, u8::from(*truth)]),
        Datum::Int(number) => {
            out.push(INTEGER);
            out.extend(i32::try_from(*number).map_err(|_| value)?.to_be_bytes());
        }
        Datum::Str(text) => write_latin_1(text, out).ok_or(value)?,
        Datum::ModelValue(name) => {
            let position = model_values.iter().position(|known| known == name);
            out.push(MODEL_VALUE);
            out.extend(position.and_then(|position| i16::try_from(position).ok()).ok_or(value)?.to_be_bytes());
        }
        Datum::Set(items) => {
            out.push(SET);
            out.extend((-(items.len() as i32)).to_be_bytes());
            parts.extend(items);
        }
        Datum::Tuple(items) => {
            out.push(TUPLE);
            write_natural(items.len() as i32, out);
            parts.extend(items);
        }
        Datum::Function(entries) => {
            if entries.iter().all(|(key, _)| matches!(key, Datum::Str(_))) {
                out.push(RECORD);
                out.extend((-(entries.len() as i32)).to_be_bytes());
            } else {
                out.push(FUNCTION);
                write_natural(entries.len() as i32, out);
                out.push(UNSORTED_KEYS);
            }
            parts.extend(entries.iter().flat_map(|(key, result)| [key, result]));
        }
        Datum::Symbolic(text) => {
            let (low, high) = text.split_once("..").ok_or(value)?;
            out.push(INTERVAL);
            for end in [low, high] {
                out.extend(end.parse::<i32>().map_err(|_| value)?.to_be_bytes());
            }
        }
        _ => return Err(value),
    }
    parts.into_iter().try_for_each(|part| deeper(|| write(part, model_values, out)))
}
