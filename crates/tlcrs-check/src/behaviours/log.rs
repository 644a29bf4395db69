//! Reads a log a line at a time: one JSON object on each.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::entry::Entry;
use super::pattern::Pattern;
use crate::Failure;

/// A longer line is refused, so that a file without line ends cannot fill the memory.
const LONGEST_LINE: u64 = 256 << 20;

/// The `format` in the `#meta` of a line that tlcrs has written for an initial state.
pub const LOG_FORMAT: &str = "tlcrs log";
/// The keys with which a saved trace may begin.
const TRACE_KEYS: [&str; 6] = ["#meta", "vars", "states", "params", "counterexample", "version"];

/// A log that has not been read yet.
pub struct Log<'a> {
    name: String,
    reader: Box<dyn BufRead + Send + 'a>,
    line: Vec<u8>,
    number: u64,
    /// Whether `line` has been looked at, and is yet to be handed on.
    is_held: bool,
}

#[derive(Deserialize)]
struct Line {
    action: Option<Pattern>,
    args: Option<Pattern>,
    state: Option<Pattern>,
    #[serde(rename = "#meta")]
    meta: Option<Pattern>,
}

impl<'a> Log<'a> {
    /// The log that `reader` gives, under the name that messages are to use.
    pub fn new(name: &str, reader: impl Read + Send + 'a) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader);
        let reader = Box::new(BufReader::with_capacity(1 << 16, decoded));
        Self { name: name.to_owned(), reader, line: Vec::new(), number: 0, is_held: false }
    }

    /// The log in a file.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Failure::other(format!("cannot read {name}: {error}")))?;
        Ok(Self::new(&name, file))
    }

    /// Its name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of the line that was read last, from 1.
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    pub(super) fn error(&self, problem: &str) -> Failure {
        Failure::other(format!("{}:{}: {problem}", self.name, self.number.max(1)))
    }

    /// Goes to the next line that is not blank, if there is one.
    fn advance(&mut self) -> Result<bool, Failure> {
        while !std::mem::take(&mut self.is_held) {
            self.line.clear();
            let read = self.reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
            match read.map_err(|error| Failure::other(format!("cannot read {}: {error}", self.name)))? as u64 {
                0 => return Ok(false),
                length => {
                    self.number += 1;
                    if length == LONGEST_LINE {
                        return Err(self.error(&format!("the line is longer than {} MB", LONGEST_LINE >> 20)));
                    }
                }
            }
            self.is_held = !self.text().is_empty();
        }
        Ok(true)
    }

    /// Logs that were joined end to end may each bring a byte order mark.
    fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    fn first_key(&self) -> Option<&str> {
        std::str::from_utf8(self.text().split(|&byte| byte == b'"').nth(1)?).ok()
    }

    /// The next line, as `T`.
    pub(super) fn next<T: for<'de> Deserialize<'de>>(&mut self) -> Result<Option<T>, Failure> {
        if !self.advance()? {
            return Ok(None);
        }
        if !self.text().starts_with(b"{") {
            return Err(self.error("the line is not a JSON object; a log has one object on each line"));
        }
        let text = std::str::from_utf8(self.text()).map_err(|_| self.error("the line is not valid UTF-8"))?;
        serde_json::from_str(text).map(Some).map_err(|error| {
            let message = error.to_string();
            let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
            let indent = self.line.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            Failure::other(format!(
                "{}:{}:{}: damaged JSON: {problem}",
                self.name,
                self.number,
                indent + error.column()
            ))
        })
    }

    pub(super) fn entry(&mut self) -> Result<Option<Entry>, Failure> {
        let Some(Line { action, args, state, meta }) = self.next()? else { return Ok(None) };
        let [action, args, state] = [action, args, state].map(|given| given.unwrap_or(Pattern::Any));
        let entry = Entry::new(action, args, state).map_err(|problem| self.error(&problem))?;
        let is_ours = |(key, value): &(String, Pattern)| key == "format" && *value == Pattern::Text(LOG_FORMAT.into());
        Ok(Some(Entry { is_initial: matches!(meta, Some(Pattern::Object(meta)) if meta.iter().any(is_ours)), ..entry }))
    }

    /// The text of the whole file, if that is one JSON document with a trace in it and not a line for each step.
    pub(super) fn document(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        self.is_held = self.advance()?;
        let is_trace = |json: serde_json::Value| {
            json["states"].is_array() && (json["vars"].is_array() || json["#meta"].is_object())
                || json["counterexample"].is_object()
                || json["state"][0].is_array() && json["action"].is_array()
                || json["tlcrs"].is_string() && json["version"].is_number()
        };
        let is_document = match serde_json::from_slice(self.text()) {
            Ok(json) => is_trace(json),
            // Anything else that breaks off is a damaged line.
            Err(error) => {
                error.is_eof()
                    && self.text().starts_with(b"{")
                    && self.first_key().is_none_or(|key| TRACE_KEYS.contains(&key))
            }
        };
        if !is_document || !self.is_held {
            return Ok(None);
        }
        // The blank lines stay, so that an error names the right one.
        let mut text = [&b"\n".repeat(self.number as usize - 1), self.text(), b"\n"].concat();
        let read = self.reader.read_to_end(&mut text);
        read.map(|_| Some(text)).map_err(|error| Failure::other(format!("cannot read {}: {error}", self.name)))
    }
}
