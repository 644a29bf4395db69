//! TLC's binary format for values, which `IOSerialize` writes and `IODeserialize` reads.
//!
//! A value is a tag byte and then its parts, with big-endian numbers. Each string, set and function
//! is numbered as it starts, so that a later value can be a reference to it. A model value is its
//! position among those of the config. A string has a byte for each character.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tlcrs_value::{Form, Kind, Value, deeper};

use super::files::{Mode, try_read_bytes, write_file};
use crate::failure::{Fail, Res};
use crate::host::Host;
use crate::host_ext::HostExt;

pub(super) const BOOLEAN: u8 = 0;
pub(super) const INTEGER: u8 = 1;
const STRING: u8 = 3;
pub(super) const RECORD: u8 = 4;
pub(super) const SET: u8 = 5;
pub(super) const TUPLE: u8 = 7;
pub(super) const FUNCTION: u8 = 9;
pub(super) const MODEL_VALUE: u8 = 21;
pub(super) const INTERVAL: u8 = 23;
const REFERENCE: u8 = 26;

/// After a function's size: its domain is an interval, or its keys are listed in any order.
const ON_INTERVAL: u8 = 0;
pub(super) const UNSORTED_KEYS: u8 = 2;

/// The most that a compressed file may unpack to.
const MOST_BYTES: u64 = 1 << 30;
/// How deep the values in a file may nest.
const MOST_NESTING: usize = 10_000;

/// `IOSerialize(value, file, compress)`
pub(super) fn serialize<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let mut bytes = Vec::new();
    write(host, args[0], &mut bytes)?;
    if host.truth(args[2])? {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        bytes = encoder.write_all(&bytes).and_then(|()| encoder.finish()).expect("writing to memory succeeds");
    }
    write_file(host, args[1], &bytes, Mode::Replace)
}

/// `IODeserialize(file, compressed)`
pub fn deserialize<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let (file, compressed) = (args[0], host.truth(args[1])?);
    let stored = try_read_bytes(host, file)?;
    let stored = stored.map_err(|error| host.fail(format!("Cannot read the file {file}: {error}.")))?;
    let mut unpacked = Vec::new();
    let mut reader = Reader { host, file, rest: &stored, numbered: Vec::new() };
    if compressed {
        match GzDecoder::new(&stored[..]).take(MOST_BYTES + 1).read_to_end(&mut unpacked) {
            Ok(size) if size as u64 > MOST_BYTES => return Err(reader.refuse("it unpacks to more than 1 GiB")),
            Ok(_) => reader.rest = &unpacked,
            Err(error) => return Err(reader.refuse(&error.to_string())),
        }
    }
    reader.value(0)
}

/// Sets, records and functions are marked as unsorted, since the reader may rank strings otherwise.
fn write<'v>(host: &mut dyn Host<'v>, value: Value<'v>, out: &mut Vec<u8>) -> Res<()> {
    let value = if value.form() == Some(Form::Interval) { value } else { host.materialise(value)? };
    let size = value.items().len() as i32;
    let mut parts = value.items().to_vec();
    match value.kind() {
        Kind::Bool => out.extend([BOOLEAN, u8::from(host.truth(value)?)]),
        Kind::Int => {
            out.push(INTEGER);
            write_integer(host, value, out)?;
        }
        Kind::Str => write_string(host, value, out)?,
        Kind::Model => {
            let position = host.run().model.model_values.iter().position(|name| Some(&**name) == value.text());
            let position = position.and_then(|position| i16::try_from(position).ok());
            let position = position.ok_or_else(|| host.bad_argument("a model value of the config", value))?;
            out.push(MODEL_VALUE);
            out.extend(position.to_be_bytes());
        }
        Kind::Symbolic if value.form() == Some(Form::Interval) => {
            out.push(INTERVAL);
            parts.drain(..).try_for_each(|end| write_integer(host, end, out))?;
        }
        Kind::Symbolic => return Err(host.bad_argument("a finite value", value)),
        Kind::Set => {
            out.push(SET);
            out.extend((-size).to_be_bytes());
        }
        Kind::Tuple => {
            out.push(TUPLE);
            write_natural(size, out);
        }
        Kind::Map => {
            if value.entries().all(|(key, _)| key.kind() == Kind::Str) {
                out.push(RECORD);
                out.extend((-size).to_be_bytes());
            } else {
                out.push(FUNCTION);
                write_natural(size, out);
                out.push(UNSORTED_KEYS);
            }
            parts = value.entries().flat_map(<[Value; 2]>::from).collect();
        }
    }
    host.spend(parts.len())?;
    parts.into_iter().try_for_each(|part| deeper(|| write(host, part, out)))
}

fn write_integer<'v>(host: &mut dyn Host<'v>, value: Value<'v>, out: &mut Vec<u8>) -> Res<()> {
    let narrow = i32::try_from(host.integer(value)?);
    out.extend(narrow.map_err(|_| host.bad_argument("an integer of 32 bits", value))?.to_be_bytes());
    Ok(())
}

/// A small number has two bytes, and a large one is negated and has four.
pub(super) fn write_natural(n: i32, out: &mut Vec<u8>) {
    match i16::try_from(n) {
        Ok(small) => out.extend(small.to_be_bytes()),
        Err(_) => out.extend((-n).to_be_bytes()),
    }
}

fn write_string<'v>(host: &mut dyn Host<'v>, value: Value<'v>, out: &mut Vec<u8>) -> Res<()> {
    write_latin_1(host.text(value)?, out).ok_or_else(|| host.bad_argument("a string of Latin-1 characters", value))
}

pub(super) fn write_latin_1(text: &str, out: &mut Vec<u8>) -> Option<()> {
    let bytes: Vec<u8> = text.chars().map(|character| u8::try_from(character).ok()).collect::<Option<_>>()?;
    out.push(STRING);
    // The first two numbers mean something only to the process that wrote them.
    out.extend([0, -1, bytes.len() as i32].into_iter().flat_map(i32::to_be_bytes));
    out.extend(bytes);
    Some(())
}

struct Reader<'a, 'v> {
    host: &'a mut dyn Host<'v>,
    file: Value<'v>,
    rest: &'a [u8],
    /// The values that a reference can name, with nothing for one that is still being read.
    numbered: Vec<Option<Value<'v>>>,
}

impl<'a, 'v> Reader<'a, 'v> {
    fn refuse(&mut self, problem: &str) -> Fail {
        self.host.fail(format!("Cannot read a value of IOSerialize from {}: {problem}.", self.file))
    }

    fn take(&mut self, count: usize) -> Res<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| self.refuse("it ends too soon"))
    }

    fn bytes<const N: usize>(&mut self) -> Res<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("it has N bytes"))
    }

    fn integer(&mut self) -> Res<i64> {
        Ok(i32::from_be_bytes(self.bytes()?).into())
    }

    /// The size of a set or a record. Its sign says whether the writer had sorted the parts.
    fn size(&mut self) -> Res<usize> {
        Ok(self.integer()?.unsigned_abs() as usize)
    }

    fn natural(&mut self) -> Res<usize> {
        let is_large = self.rest.first().is_some_and(|&byte| byte >= 0x80);
        if is_large { self.size() } else { Ok(u16::from_be_bytes(self.bytes()?).into()) }
    }

    fn value(&mut self, depth: usize) -> Res<Value<'v>> {
        if depth > MOST_NESTING {
            return Err(self.refuse(&format!("its values nest more than {MOST_NESTING} deep")));
        }
        match self.bytes()? {
            [BOOLEAN] => Ok(Value::bool(self.bytes()? != [0])),
            [INTEGER] => self.integer().and_then(|n| self.host.whole(n.into())),
            [INTERVAL] => {
                let (low, high) = (self.integer()?, self.integer()?);
                Ok(self.host.interval(low, high))
            }
            [MODEL_VALUE] => {
                let position = usize::from(u16::from_be_bytes(self.bytes()?));
                match self.host.run().model.model_values.get(position) {
                    Some(name) => Ok(self.host.run().heap.model_value(name)),
                    None => Err(self.refuse("it was written with a config that has more model values")),
                }
            }
            [REFERENCE] => {
                let number = self.natural()?;
                self.numbered.get(number).copied().flatten().ok_or_else(|| self.refuse("it refers to no earlier value"))
            }
            [tag] => {
                let number = self.numbered.len();
                self.numbered.push(None);
                let value = deeper(|| self.numbered_value(tag, depth + 1))?;
                self.numbered[number] = Some(value);
                Ok(value)
            }
        }
    }

    fn numbered_value(&mut self, tag: u8, depth: usize) -> Res<Value<'v>> {
        match tag {
            STRING => {
                let length = self.take(8).and_then(|_| self.size())?;
                let text: String = self.take(length)?.iter().copied().map(char::from).collect();
                Ok(self.host.run().heap.string(&text))
            }
            SET => {
                let mut elements = self.size().and_then(|size| self.parts(size, depth))?;
                self.host.set_of(&mut elements)
            }
            TUPLE => {
                let items = self.natural().and_then(|size| self.parts(size, depth))?;
                Ok(self.host.arena().tuple(&items))
            }
            RECORD => self.size().and_then(|size| self.function_with_keys(size, depth)),
            FUNCTION => match (self.natural()?, self.bytes()?) {
                (size, [ON_INTERVAL]) => {
                    let (low, high) = (self.integer()?, self.integer()?);
                    if (high - low + 1).max(0) != size as i64 {
                        return Err(self.refuse("the size of a function is not that of its domain"));
                    }
                    let results = self.parts(size, depth)?;
                    let domain = self.host.arena().interval(low, high);
                    Ok(self.host.arena().function(domain, &results))
                }
                (size, _) => self.function_with_keys(size, depth),
            },
            _ => Err(self.refuse(&format!("{tag} is the tag of no value"))),
        }
    }

    fn parts(&mut self, count: usize, depth: usize) -> Res<Vec<Value<'v>>> {
        (0..count).map(|_| self.value(depth).and_then(|part| self.host.materialise(part))).collect()
    }

    fn function_with_keys(&mut self, size: usize, depth: usize) -> Res<Value<'v>> {
        let parts = self.parts(2 * size, depth)?;
        let mut entries: Vec<_> = parts.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
        let function = self.host.arena().function_of(&mut entries);
        self.host.compared(function)
    }
}
