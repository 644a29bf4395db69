//! The one way in which a spec reads and writes files, and the text that goes into them.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use tlcrs_ir::Optimisations;
use tlcrs_value::Value;

use crate::failure::{ErrorKind, Res};
use crate::host::Host;
use crate::host_ext::HostExt;
use crate::native::Function;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Replace,
    Append,
}

/// The file that a value names, if the spec may use it.
fn path<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<PathBuf> {
    let path = host.text(file).map(|name| host.run().settings.folder.join(name))?;
    match host.run().settings.file_guard.as_ref().map(|guard| guard.admit(&path)) {
        Some(Err(reason)) => Err(host.raise(ErrorKind::Unsupported, reason)),
        _ => Ok(path),
    }
}

/// A file's bytes. The inner error is the file's, and the outer one the argument's. Every read
/// must come through here, or a checkpoint would not notice that the file has changed.
pub(super) fn try_read_bytes<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<io::Result<Vec<u8>>> {
    let path = path(host, file)?;
    if host.run().inputs.was_written_elsewhere(&path) {
        let message = format!(
            "The spec reads the file {file}, which it wrote before the checkpoint or on another host. \
             Check it in one run on one machine."
        );
        return Err(host.raise(ErrorKind::Unsupported, message));
    }
    Ok(host.run().inputs.read_file(&path))
}

pub(super) fn file_exists<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<bool> {
    Ok(!try_read_bytes(host, file)?.is_err_and(|error| error.kind() == io::ErrorKind::NotFound))
}

/// Like [`try_read_bytes`], for a text.
pub(super) fn try_read_file<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<io::Result<String>> {
    let text = try_read_bytes(host, file)?.and_then(|bytes| io::read_to_string(&bytes[..]));
    Ok(text.map(|text| text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)))
}

pub(super) fn read_file<'v>(host: &mut dyn Host<'v>, file: Value<'v>) -> Res<String> {
    try_read_file(host, file)?.map_err(|error| host.fail(format!("Cannot read the file {file}: {error}.")))
}

/// The result of an operator that parses a file, which is worked out once for the same arguments. That is sound
/// if the spec cannot change a file: a run takes each of its inputs to stay as it is.
pub(super) fn parsed_once<'v>(
    host: &mut dyn Host<'v>,
    operator: &'static str,
    args: &[Value<'v>],
    parse: Function,
) -> Res<Value<'v>> {
    let (run, all) = (host.run(), host.arena().tuple(args));
    let may_keep = !run.settings.allow_write && !run.settings.allow_exec && !run.settings.audit;
    let key = (may_keep && run.settings.uses(Optimisations::PARSED_FILES)).then(|| run.heap.store(all)).flatten();
    let Some(key) = key else { return parse(host, args) };
    if let Some(&known) = run.parsed_files.lock().get(&(operator, key)) {
        return Ok(run.heap.load(known));
    }
    let value = parse(host, args)?;
    let Some(handle) = run.heap.store(value) else { return Ok(value) };
    run.parsed_files.lock().insert((operator, key), handle);
    Ok(run.heap.load(handle))
}

/// Writes with one call, so that the lines of several workers do not mix.
pub(super) fn try_write_file<'v>(
    host: &mut dyn Host<'v>,
    file: Value<'v>,
    text: impl AsRef<[u8]>,
    mode: Mode,
) -> Res<io::Result<()>> {
    let path = path(host, file)?;
    if !host.run().settings.allow_write {
        let message = format!("The spec writes the file {file}, which needs --allow-write.");
        return Err(host.raise(ErrorKind::Unsupported, message));
    }
    // A step that is made again for a trace has done its writing.
    if host.scratch().quiet {
        return Ok(Ok(()));
    }
    let mut options = OpenOptions::new();
    options.create(true).write(true).append(mode == Mode::Append).truncate(mode == Mode::Replace);
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| options.open(&path)?.write_all(text.as_ref()));
    host.run().inputs.note_write(&path, written.is_ok());
    Ok(written)
}

pub(super) fn write_file<'v>(
    host: &mut dyn Host<'v>,
    file: Value<'v>,
    text: impl AsRef<[u8]>,
    mode: Mode,
) -> Res<Value<'v>> {
    let written = try_write_file(host, file, text, mode)?;
    written.map(|()| Value::TRUE).map_err(|error| host.fail(format!("Cannot write the file {file}: {error}.")))
}

/// Fills in `%s`, `%2$s`, `%n` and `%%`, as Java's `String.format` does.
pub(super) fn format<'v>(host: &mut dyn Host<'v>, template: Value<'v>, values: &[String]) -> Res<String> {
    let (mut rest, mut text, mut in_turn) = (host.text(template)?, String::new(), values.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let end = after.find(|c: char| !c.is_ascii_digit() && c != '$').map_or(0, |at| at + 1);
        let filling = match after.get(..end).unwrap_or_default() {
            "%" => Some("%"),
            "n" => Some("\n"),
            "s" => in_turn.next().map(String::as_str),
            numbered => {
                let number = numbered.strip_suffix("$s").and_then(|number| number.parse::<usize>().ok());
                number.and_then(|number| values.get(number.checked_sub(1)?)).map(String::as_str)
            }
        };
        let wanted = "a template in which each % starts %%, %n, or a %s or %1$s that has a value";
        text.extend([before, filling.ok_or_else(|| host.bad_argument(wanted, template))?]);
        rest = &after[end..];
    }
    Ok(text + rest)
}

/// A string's text, or any other value as it prints.
pub(super) fn unquoted(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
