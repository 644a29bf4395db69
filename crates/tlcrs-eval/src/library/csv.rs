//! CSV.

use tlcrs_value::Value;

use super::Native;
use super::files::{Mode, unquoted};
use crate::facts::Traits;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("CSVWrite", 3, |machine, args| {
        let values: Vec<_> = machine.sequence(args[1])?.items().iter().map(Value::to_string).collect();
        let line = machine.format(args[0], &values)? + "\n";
        machine.write_file(args[2], &line, Mode::Append)
    })
    .with(Traits::IMPURE),
    Native::strict("CSVWriteRecord", 4, |machine, args| {
        let (record, delimiter) = (machine.finite_function(args[0])?, machine.text(args[1])?);
        let (names, values): (Vec<_>, Vec<_>) =
            record.entries().map(|(name, value)| (unquoted(name), value.to_string())).unzip();
        let header = if machine.truth(args[2])? { names.join(delimiter) + "\n" } else { String::new() };
        machine.write_file(args[3], &(header + &values.join(delimiter) + "\n"), Mode::Append)
    })
    .with(Traits::IMPURE),
    Native::strict("CSVRead", 3, read).with(Traits::IMPURE),
    Native::strict("CSVRecords", 1, |machine, args| {
        Ok(Value::count(text_or_nothing(machine, args[0])?.lines().count()))
    })
    .with(Traits::IMPURE),
];

fn text_or_nothing(machine: &mut Machine, file: Value) -> Res<String> {
    if machine.file_exists(file)? { machine.read_file(file) } else { Ok(String::new()) }
}

fn read(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let columns = machine.sequence(args[0])?.items().iter().map(|&column| machine.text(column));
    let columns = columns.collect::<Res<Vec<_>>>()?;
    let (delimiter, file) = (machine.text(args[1])?, args[2]);
    let mut records = Vec::new();
    for (number, line) in (1..).zip(text_or_nothing(machine, file)?.lines()) {
        let values = line.split(delimiter).map(|field| machine.heap.string(field));
        let fields: Vec<_> = columns.iter().copied().zip(values).collect();
        if fields.len() < columns.len() {
            return Err(machine.fail(format!("Line {number} of {file} has fewer than {} fields.", columns.len())));
        }
        records.push(machine.record(&fields));
    }
    Ok(machine.arena.tuple(&records))
}
