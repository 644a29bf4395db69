//! CSV.

use tlcrs_ir::Traits;
use tlcrs_value::Value;

use super::files::{Mode, file_exists, format, parsed_once, read_file, unquoted, write_file};
use crate::failure::Res;
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("CSVWrite", 3, |host, args| {
        let values: Vec<_> = host.sequence(args[1])?.items().iter().map(Value::to_string).collect();
        let line = format(host, args[0], &values)? + "\n";
        write_file(host, args[2], &line, Mode::Append)
    })
    .with(Traits::IMPURE),
    Native::strict("CSVWriteRecord", 4, |host, args| {
        let (record, delimiter) = (host.finite_function(args[0])?, host.text(args[1])?);
        let (names, values): (Vec<_>, Vec<_>) =
            record.entries().map(|(name, value)| (unquoted(name), value.to_string())).unzip();
        let header = if host.truth(args[2])? { names.join(delimiter) + "\n" } else { String::new() };
        write_file(host, args[3], &(header + &values.join(delimiter) + "\n"), Mode::Append)
    })
    .with(Traits::IMPURE),
    Native::strict("CSVRead", 3, |host, args| parsed_once(host, "CSVRead", args, read)).with(Traits::IMPURE),
    Native::strict("CSVRecords", 1, |host, args| Ok(Value::count(text_or_nothing(host, args[0])?.lines().count())))
        .with(Traits::IMPURE),
];

fn text_or_nothing<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<String> {
    if file_exists(host, file)? { read_file(host, file) } else { Ok(String::new()) }
}

fn read<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let columns = host.sequence(args[0])?.items().iter().map(|&column| host.text(column));
    let columns = columns.collect::<Res<Vec<_>>>()?;
    let (delimiter, file) = (host.text(args[1])?, args[2]);
    let mut records = Vec::new();
    for (number, line) in (1..).zip(text_or_nothing(host, file)?.lines()) {
        let values = line.split(delimiter).map(|field| host.run().heap.string(field));
        let fields: Vec<_> = columns.iter().copied().zip(values).collect();
        if fields.len() < columns.len() {
            return Err(host.fail(format!("Line {number} of {file} has fewer than {} fields.", columns.len())));
        }
        records.push(host.record(&fields));
    }
    Ok(host.arena().tuple(&records))
}
