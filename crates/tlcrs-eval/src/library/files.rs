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
    pub(super) fn path(&mut self, file: Value) -> Res<PathBuf> {
        self.text(file).map(|name| self.context.settings.folder.join(name))
    }

    /// A file's text. The inner error is the file's, and the outer one the argument's.
    pub(super) fn try_read_file(&mut self, file: Value) -> Res<io::Result<String>> {
        let text = fs::read_to_string(self.path(file)?);
        Ok(text.map(|text| text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)))
    }

    pub(super) fn read_file(&mut self, file: Value) -> Res<String> {
        self.try_read_file(file)?.map_err(|error| self.fail(format!("Cannot read the file {file}: {error}.")))
    }

    /// Writes with one call, so that the lines of several workers do not mix.
    pub(super) fn try_write_file(&mut self, file: Value, text: &str, mode: Mode) -> Res<io::Result<()>> {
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
        Ok(folder.and_then(|()| options.open(path)?.write_all(text.as_bytes())))
    }

    pub(super) fn write_file(&mut self, file: Value, text: &str, mode: Mode) -> Res<Value> {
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
