//! Rewrites TLC's way of writing flags as clap's, and deals with the flags that we do not have.

use std::collections::VecDeque;
use std::ffi::OsString;

use clap::Command;

use super::java;
use super::properties::Properties;

/// Flags that change no result, with the number of values that each takes. They tune TLC's storage,
/// or turn off what tlcrs does not do. A command that has one of them itself takes it.
const IGNORED: [(&str, usize); 16] = [
    ("checkpoint", 1),
    ("cleanup", 0),
    ("debug", 0),
    ("error-codes", 0),
    ("fp", 1),
    ("fpbits", 1),
    ("fpmem", 1),
    ("gzip", 0),
    ("metadir", 1),
    ("modelcheck", 0),
    ("noGenerateSpecTE", 0),
    ("noGenerateSpecTEBin", 0),
    ("noTE", 0),
    ("noTEBin", 0),
    ("teSpecOutDir", 1),
    ("terse", 0),
];

/// Flags that would change a run in a way that tlcrs does not offer, with the reason.
const REFUSED: [(&str, &str); 8] = [
    ("aril", "-seed alone reproduces a simulation"),
    ("debugger", "tlcrs has no debug adapter"),
    ("dfid", "tlcrs does not deepen iteratively; use --max-depth, or --depth-first"),
    ("generateSpecTE", "tlcrs writes no trace-exploration spec; use an ALIAS, or -dumpTrace"),
    ("invlevel", "use -inv 'TLCGet(\"level\") < N', or --max-depth"),
    ("loadTrace", "only `tlcrs check` takes it, once, as `-loadTrace json FILE`"),
    ("messagesAsErrors", "tlcrs's warnings do not have TLC's codes"),
    ("recover", "only `tlcrs check` makes checkpoints"),
];

/// TLC takes these in any letter case.
const ANY_CASE: [&str; 7] =
    ["dumpTrace", "loadTrace", "noGenerateSpecTE", "noGenerateSpecTEBin", "noTE", "noTEBin", "postCondition"];

/// Gives the command line a subcommand, and each of its flags two dashes and its value after `=`.
pub fn normalise(cli: &Command, words: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut rest = VecDeque::from(words);
    let first = rest.front().map(|word| word.to_string_lossy().into_owned());
    let name = match first.as_deref() {
        Some("-help") => return Ok(vec!["--help".into()]),
        None | Some("help" | "-h" | "--help" | "-V" | "--version") => return Ok(rest.into()),
        Some(name) if cli.find_subcommand(name).is_some() => {
            rest.pop_front();
            name
        }
        Some(_) => "check",
    };
    let name = if name == "check" && load_trace(&mut rest)? { "replay" } else { name };
    let mut line = Line {
        command: cli.find_subcommand(name).expect("the subcommand exists"),
        done: vec![name.into()],
        rest,
        properties: Properties::default(),
    };
    while let Some(word) = line.rest.pop_front() {
        line.word(word)?;
    }
    // They come first, so that a flag of our own overrides a property.
    line.done.splice(1..1, line.properties.flags(line.command)?);
    Ok(line.done)
}

/// Puts the file of `-loadTrace FORMAT FILE` first, where `tlcrs replay` takes it, and says whether there is one.
fn load_trace(words: &mut VecDeque<OsString>) -> Result<bool, String> {
    let is_flag = |word: &str| word.starts_with('-') && word.trim_start_matches('-').eq_ignore_ascii_case("loadTrace");
    let Some(at) = words.iter().position(|word| word.to_str().is_some_and(is_flag)) else {
        return Ok(false);
    };
    let [_, Some(format), Some(file)] = [(); 3].map(|()| words.remove(at)) else {
        return Err("-loadTrace needs a format and a file, as in `-loadTrace json trace.json`".into());
    };
    if !["json", "tlc", "itf"].iter().any(|known| format.eq_ignore_ascii_case(known)) {
        return Err(format!("-loadTrace {} is not supported: the formats are json, tlc and itf", format.display()));
    }
    words.push_front(file);
    Ok(true)
}

struct Line<'a> {
    command: &'a Command,
    done: Vec<OsString>,
    rest: VecDeque<OsString>,
    properties: Properties,
}

impl Line<'_> {
    fn word(&mut self, word: OsString) -> Result<(), String> {
        let text = word.to_string_lossy().into_owned();
        if text == "--" {
            self.done.push(word);
            self.done.extend(self.rest.drain(..));
        } else if let Some(property) = text.strip_prefix("-D") {
            self.done.extend(self.properties.add(property));
        } else if let Some(size) = text.strip_prefix("-Xmx") {
            if (self.command.get_arguments()).any(|arg| arg.get_long() == Some("memory")) {
                self.done.push(format!("--memory={size}").into());
            }
        } else if let Some(flag) = text.strip_prefix("--").or(text.strip_prefix('-')) {
            if !java::is_tuning(&text) && !self.flag(flag)? {
                self.done.push(self.unknown(word, flag));
            }
        } else {
            self.done.push(word);
        }
        Ok(())
    }

    /// Handles a flag, given without its dashes, and says whether it is one that we know.
    fn flag(&mut self, flag: &str) -> Result<bool, String> {
        let (name, value) = flag.split_once('=').map_or((flag, None), |(n, v)| (n, Some(v)));
        let name = ANY_CASE.into_iter().find(|usual| usual.eq_ignore_ascii_case(name)).unwrap_or(name);
        let known = self.command.get_arguments().find(|arg| arg.get_long() == Some(name));
        let values = if let Some(arg) = known {
            // An optional value, as in `--no-opt=memo`, is never the next word.
            usize::from(arg.get_action().takes_values() && !arg.is_require_equals_set())
        } else if let Some((_, reason)) = REFUSED.iter().find(|(refused, _)| *refused == name) {
            return Err(format!("-{name} is not supported: {reason}"));
        } else if let Some(&(_, values)) = IGNORED.iter().find(|(ignored, _)| *ignored == name) {
            if values == 1 && value.is_none() {
                self.rest.pop_front().ok_or(format!("-{name} needs a value"))?;
            }
            return Ok(true);
        } else {
            return Ok(false);
        };
        if let Some(value) = value {
            self.rest.push_front(value.into());
        }
        match name {
            "simulate" | "generate" => {
                self.done.extend((name == "generate").then(|| "--generate".into()));
                if value.is_some() || self.next_is(|word| word.contains('=')) {
                    self.with_value("simulate");
                } else {
                    // It must not override an earlier one that has options.
                    self.done.insert(1, "--simulate".into());
                }
            }
            "dump" if self.next_is(|word| word == "dot" || word.starts_with("dot,")) => {
                self.with_value("dump-format");
                self.with_value("dump");
            }
            "dump" if self.next_is(|word| word.starts_with("class,")) => {
                return Err("-dump class is not supported: tlcrs cannot run Java".into());
            }
            "lncheck" if self.next_is(|word| word.eq_ignore_ascii_case("off")) => {
                return Err("-lncheck off is not supported: a run that skips a property would read as a pass; \
                            take the property out of the config"
                    .into());
            }
            "dumpTrace" => self.done.push("--dumpTrace".into()),
            _ if values == 1 || value.is_some() => self.with_value(name),
            _ => self.done.push(format!("--{name}").into()),
        }
        Ok(true)
    }

    /// With two dashes, clap suggests the nearest flag, and does not see a run of short ones.
    fn unknown(&self, word: OsString, flag: &str) -> OsString {
        let is_name = flag.len() > 1 && flag.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
        if is_name { format!("--{flag}").into() } else { word }
    }

    fn next_is(&self, test: impl Fn(&str) -> bool) -> bool {
        let next = self.rest.front().and_then(|word| word.to_str());
        next.is_some_and(|word| !word.starts_with('-') && test(word))
    }

    /// Joins a flag to the next word, which may then begin with a dash.
    fn with_value(&mut self, name: &str) {
        let mut flag = OsString::from(format!("--{name}"));
        if let Some(value) = self.rest.pop_front() {
            flag.extend(["=".into(), value]);
        }
        self.done.push(flag);
    }
}
