//! The one way in which a spec reads and writes files, and the text that goes into them.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use tlcrs_value::Value;

use crate::ErrorKind;
use crate::machine::{Machine, Res};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Replace,
    Append,
}

impl Machine<'_> {
    /// The file that a value names, if the spec may use it.
    fn path(&mut self, file: Value) -> Res<PathBuf> {
        let path = self.text(file).map(|name| self.context.settings.folder.join(name))?;
        match self.context.settings.file_guard.as_ref().map(|guard| guard.admit(&path)) {
            Some(Err(reason)) => Err(self.raise(ErrorKind::Unsupported, reason)),
            _ => Ok(path),
        }
    }

    /// A file's bytes. The inner error is the file's, and the outer one the argument's. Every read
    /// must come through here, or a checkpoint would not notice that the file has changed.
    pub(super) fn try_read_bytes(&mut self, file: Value) -> Res<io::Result<Vec<u8>>> {
        let path = self.path(file)?;
        if self.context.inputs.was_written_elsewhere(&path) {
            let message = format!(
                "The spec reads the file {file}, which it wrote before the checkpoint or on another host. \
                 Check it in one run on one machine."
            );
            return Err(self.raise(ErrorKind::Unsupported, message));
        }
        Ok(self.context.inputs.read_file(&path))
    }

    pub(super) fn file_exists(&mut self, file: Value) -> Res<bool> {
        Ok(!self.try_read_bytes(file)?.is_err_and(|error| error.kind() == io::ErrorKind::NotFound))
    }

    /// Like [`Machine::try_read_bytes`], for a text.
    pub(super) fn try_read_file(&mut self, file: Value) -> Res<io::Result<String>> {
        let text = self.try_read_bytes(file)?.and_then(|bytes| io::read_to_string(&bytes[..]));
        Ok(text.map(|text| text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)))
    }

    pub(super) fn read_file(&mut self, file: Value) -> Res<String> {
        self.try_read_file(file)?.map_err(|error| self.fail(format!("Cannot read the file {file}: {error}.")))
    }

    /// Writes with one call, so that the lines of several workers do not mix.
    pub(super) fn try_write_file(&mut self, file: Value, text: impl AsRef<[u8]>, mode: Mode) -> Res<io::Result<()>> {
        let path = self.path(file)?;
        if !self.context.settings.allow_write {
            let message = format!("The spec writes the file {file}, which needs --allow-write.");
            return Err(self.raise(ErrorKind::Unsupported, message));
        }
        // A step that is made again for a trace has done its writing.
        if self.scratch.quiet {
            return Ok(Ok(()));
        }
        let mut options = OpenOptions::new();
        options.create(true).write(true).append(mode == Mode::Append).truncate(mode == Mode::Replace);
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| options.open(&path)?.write_all(text.as_ref()));
        self.context.inputs.note_write(&path, written.is_ok());
        Ok(written)
    }

    pub(super) fn write_file(&mut self, file: Value, text: impl AsRef<[u8]>, mode: Mode) -> Res<Value> {
        let written = self.try_write_file(file, text, mode)?;
        written.map(|()| Value::TRUE).map_err(|error| self.fail(format!("Cannot write the file {file}: {error}.")))
    }

    /// Fills in `%s`, `%2$s`, `%n` and `%%`, as Java's `String.format` does.
    pub(super) fn format(&mut self, template: Value, values: &[String]) -> Res<String> {
        let (mut rest, mut text, mut in_turn) = (self.text(template)?, String::new(), values.iter());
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
            text.extend([before, filling.ok_or_else(|| self.bad_argument(wanted, template))?]);
            rest = &after[end..];
        }
        Ok(text + rest)
    }
}

/// A string's text, or any other value as it prints.
pub(super) fn unquoted(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
