//! IOUtils.

use std::process::{Command, Stdio};

use tlcrs_ir::Traits;
use tlcrs_value::Value;

use super::files::{Mode, file_exists, format, parsed_once, try_read_file, try_write_file, unquoted, write_file};
use super::{json, value_stream};
use crate::failure::{ErrorKind, Res};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Native;

pub(crate) const NATIVES: &[Native] = &[
    Native::strict("atoi", 1, |host, args| {
        let number = args[0].as_str().and_then(|text| text.parse().ok()).and_then(Value::int);
        number.ok_or_else(|| {
            let fail = host.bad_argument("the digits of an integer, in a string", args[0]);
            host.tlc_wants(fail, "argument of atoi", "a string", args[0])
        })
    }),
    Native::strict("zeroPadN", 2, |host, args| {
        let (digits, width) = (host.natural(args[0])?.to_string(), host.natural(args[1])?);
        host.allow_size(Some(width as u64), "digits at that width", args[0])?;
        Ok(host.run().heap.string(&("0".repeat(width.saturating_sub(digits.len())) + &digits)))
    }),
    Native::strict("Serialize", 3, serialize).with(Traits::IMPURE),
    Native::strict("Deserialize", 2, |host, args| match is_json(host, args[1])? {
        true => json::from_lines(host, args[0]),
        false => try_read_file(host, args[0]).map(|text| report(host, text)),
    })
    .with(Traits::IMPURE),
    Native::strict("IOSerialize", 3, value_stream::serialize).with(Traits::IMPURE),
    Native::strict("IODeserialize", 2, |host, args| {
        parsed_once(host, "IODeserialize", args, value_stream::deserialize)
    })
    .with(Traits::IMPURE),
    Native::strict("IOExec", 1, |host, args| execute(host, None, args[0], None)).with(Traits::IMPURE),
    Native::strict("IOEnvExec", 2, |host, args| execute(host, Some(args[0]), args[1], None)).with(Traits::IMPURE),
    Native::strict("IOExecTemplate", 2, |host, args| execute(host, None, args[0], Some(args[1]))).with(Traits::IMPURE),
    Native::strict("IOEnvExecTemplate", 3, |host, args| execute(host, Some(args[0]), args[1], Some(args[2])))
        .with(Traits::IMPURE),
];

/// Whether the options ask for NDJSON, and not for plain text.
fn is_json<'v>(host: &mut dyn Host<'v>, options: Value<'v>) -> Res<bool> {
    let charset = host.lookup(options, host.run().heap.string("charset"))?;
    if let Some(charset) = charset.filter(|name| !name.as_str().is_some_and(|name| name.eq_ignore_ascii_case("UTF-8")))
    {
        return Err(host.bad_argument("the charset \"UTF-8\"", charset));
    }
    let format = host.field(options, "format")?;
    match format.as_str() {
        Some("TXT") => Ok(false),
        Some("NDJSON") => Ok(true),
        _ => Err(host.bad_argument("the format \"TXT\" or \"NDJSON\"", format)),
    }
}

fn serialize<'v>(host: &mut dyn Host<'v>, args: &[Value<'v>]) -> Res<Value<'v>> {
    let &[value, file, options] = args else {
        unreachable!("it is found by its arity");
    };
    let opening = host.lookup(options, host.run().heap.string("openOptions"))?.map_or(&[][..], Value::items);
    let has = |option| opening.iter().any(|given| given.as_str() == Some(option));
    let mode = if has("APPEND") { Mode::Append } else { Mode::Replace };
    if has("CREATE_NEW") && file_exists(host, file)? {
        return Ok(report(host, Err(std::io::ErrorKind::AlreadyExists.into())));
    }
    if is_json(host, options)? {
        let text = json::to_lines(host, value)?;
        return write_file(host, file, &text, mode);
    }
    let text = host.text(value)?;
    let written = try_write_file(host, file, text, mode)?;
    Ok(report(host, written.map(|()| String::new())))
}

fn report<'v>(host: &mut dyn Host<'v>, result: std::io::Result<String>) -> Value<'v> {
    match result {
        Ok(text) => outcome(host, 0, &text, ""),
        Err(error) => outcome(host, 1, "", &error.to_string()),
    }
}

fn outcome<'v>(host: &mut dyn Host<'v>, code: i32, stdout: &str, stderr: &str) -> Value<'v> {
    let (code, heap) = (Value::int(code.into()).expect("32 bits fit"), host.run().heap);
    host.record(&[("exitValue", code), ("stdout", heap.string(stdout)), ("stderr", heap.string(stderr))])
}

/// Runs a command, whose words are templates if there are `values` for them.
fn execute<'v>(
    host: &mut dyn Host<'v>,
    environment: Option<Value<'v>>,
    command: Value<'v>,
    values: Option<Value<'v>>,
) -> Res<Value<'v>> {
    if !host.run().settings.allow_exec {
        let message = format!("The spec runs the program {command}, which needs --allow-exec.");
        return Err(host.raise(ErrorKind::Unsupported, message));
    }
    let values = values.map(|values| host.sequence(values)).transpose()?;
    let values: Option<Vec<_>> = values.map(|values| values.items().iter().copied().map(unquoted).collect());
    let words = host.sequence(command)?.items().iter().map(|&word| match &values {
        Some(values) => format(host, word, values),
        None => host.text(word).map(str::to_owned),
    });
    let words = words.collect::<Res<Vec<_>>>()?;
    let Some((program, arguments)) = words.split_first() else {
        return Err(host.bad_argument("the name of a program, and its arguments", command));
    };
    let mut process = Command::new(program);
    process.args(arguments).stdin(Stdio::null()).current_dir(host.run().settings.folder.join("."));
    let mut added = Vec::new();
    if let Some(environment) = environment {
        added.extend(
            host.finite_function(environment)?.entries().map(|(name, value)| (unquoted(name), unquoted(value))),
        );
    }
    process.envs(added.iter().cloned());
    let output = process.output().map_err(|error| host.fail(format!("Cannot run {program}: {error}.")))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let code = output.status.code().unwrap_or(-1);
    let invocation = serde_json::to_string(&(arguments, added)).expect("strings can be written as JSON");
    host.run().inputs.note_program(program, &invocation, &[&code.to_string(), &stdout, &stderr]);
    Ok(outcome(host, code, &stdout, &stderr))
}
