//! IOUtils.

use std::process::{Command, Stdio};

use tlcrs_value::Value;

use super::files::{Mode, unquoted};
use super::{Native, environment, json, value_stream};
use crate::ErrorKind;
use crate::facts::Traits;
use crate::machine::{Machine, Res};

pub(super) const NATIVES: &[Native] = &[
    Native::strict("IOEnv", 0, |machine, _| Ok(environment::whole(machine))),
    Native::strict("atoi", 1, |machine, args| {
        let number = args[0].as_str().and_then(|text| text.parse().ok()).and_then(Value::int);
        number.ok_or_else(|| {
            let fail = machine.bad_argument("the digits of an integer, in a string", args[0]);
            machine.tlc_wants(fail, "argument of atoi", "a string", args[0])
        })
    }),
    Native::strict("zeroPadN", 2, |machine, args| {
        let (digits, width) = (machine.natural(args[0])?.to_string(), machine.natural(args[1])?);
        machine.allow_size(Some(width as u64), "digits at that width", args[0])?;
        Ok(machine.heap.string(&("0".repeat(width.saturating_sub(digits.len())) + &digits)))
    }),
    Native::strict("Serialize", 3, serialize).with(Traits::IMPURE),
    Native::strict("Deserialize", 2, |machine, args| match is_json(machine, args[1])? {
        true => json::from_lines(machine, args[0]),
        false => machine.try_read_file(args[0]).map(|text| report(machine, text)),
    })
    .with(Traits::IMPURE),
    Native::strict("IOSerialize", 3, value_stream::serialize).with(Traits::IMPURE),
    Native::strict("IODeserialize", 2, value_stream::deserialize).with(Traits::IMPURE),
    Native::strict("IOExec", 1, |machine, args| execute(machine, None, args[0], None)).with(Traits::IMPURE),
    Native::strict("IOEnvExec", 2, |machine, args| execute(machine, Some(args[0]), args[1], None)).with(Traits::IMPURE),
    Native::strict("IOExecTemplate", 2, |machine, args| execute(machine, None, args[0], Some(args[1])))
        .with(Traits::IMPURE),
    Native::strict("IOEnvExecTemplate", 3, |machine, args| execute(machine, Some(args[0]), args[1], Some(args[2])))
        .with(Traits::IMPURE),
];

/// Whether the options ask for NDJSON, and not for plain text.
fn is_json(machine: &mut Machine, options: Value) -> Res<bool> {
    let charset = machine.lookup(options, machine.heap.string("charset"))?;
    if let Some(charset) = charset.filter(|name| !name.as_str().is_some_and(|name| name.eq_ignore_ascii_case("UTF-8")))
    {
        return Err(machine.bad_argument("the charset \"UTF-8\"", charset));
    }
    let format = machine.field(options, "format")?;
    match format.as_str() {
        Some("TXT") => Ok(false),
        Some("NDJSON") => Ok(true),
        _ => Err(machine.bad_argument("the format \"TXT\" or \"NDJSON\"", format)),
    }
}

fn serialize(machine: &mut Machine, args: &[Value]) -> Res<Value> {
    let &[value, file, options] = args else {
        unreachable!("it is found by its arity");
    };
    let opening = machine.lookup(options, machine.heap.string("openOptions"))?.map_or(&[][..], Value::items);
    let has = |option| opening.iter().any(|given| given.as_str() == Some(option));
    let mode = if has("APPEND") { Mode::Append } else { Mode::Replace };
    if has("CREATE_NEW") && machine.file_exists(file)? {
        return Ok(report(machine, Err(std::io::ErrorKind::AlreadyExists.into())));
    }
    if is_json(machine, options)? {
        let text = json::to_lines(machine, value)?;
        return machine.write_file(file, &text, mode);
    }
    let text = machine.text(value)?;
    let written = machine.try_write_file(file, text, mode)?;
    Ok(report(machine, written.map(|()| String::new())))
}

fn report(machine: &mut Machine, result: std::io::Result<String>) -> Value {
    match result {
        Ok(text) => outcome(machine, 0, &text, ""),
        Err(error) => outcome(machine, 1, "", &error.to_string()),
    }
}

fn outcome(machine: &mut Machine, code: i32, stdout: &str, stderr: &str) -> Value {
    let (code, heap) = (Value::int(code.into()).expect("32 bits fit"), machine.heap);
    machine.record(&[("exitValue", code), ("stdout", heap.string(stdout)), ("stderr", heap.string(stderr))])
}

/// Runs a command, whose words are templates if there are `values` for them.
fn execute(machine: &mut Machine, environment: Option<Value>, command: Value, values: Option<Value>) -> Res<Value> {
    if !machine.context.settings.allow_exec {
        let message = format!("The spec runs the program {command}, which needs --allow-exec.");
        return Err(machine.raise(ErrorKind::Unsupported, message));
    }
    let values = values.map(|values| machine.sequence(values)).transpose()?;
    let values: Option<Vec<_>> = values.map(|values| values.items().iter().copied().map(unquoted).collect());
    let words = machine.sequence(command)?.items().iter().map(|&word| match &values {
        Some(values) => machine.format(word, values),
        None => machine.text(word).map(str::to_owned),
    });
    let words = words.collect::<Res<Vec<_>>>()?;
    let Some((program, arguments)) = words.split_first() else {
        return Err(machine.bad_argument("the name of a program, and its arguments", command));
    };
    let mut process = Command::new(program);
    process.args(arguments).stdin(Stdio::null()).current_dir(machine.context.settings.folder.join("."));
    let mut added = Vec::new();
    if let Some(environment) = environment {
        added.extend(
            machine.finite_function(environment)?.entries().map(|(name, value)| (unquoted(name), unquoted(value))),
        );
    }
    process.envs(added.iter().cloned());
    let output = process.output().map_err(|error| machine.fail(format!("Cannot run {program}: {error}.")))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let (code, invocation) = (output.status.code().unwrap_or(-1), serde_json::json!([arguments, added]).to_string());
    machine.context.inputs.note_program(program, &invocation, &[&code.to_string(), &stdout, &stderr]);
    Ok(outcome(machine, code, &stdout, &stderr))
}
