//! Java system properties: those that change TLC's result become flags of ours, or are refused.
//! The others tune TLC or the JVM. A spec can read any of them.

use std::collections::BTreeMap;
use std::ffi::OsString;

use clap::Command;

/// The properties that are a flag of ours when they are true.
const SWITCHES: [(&str, &str); 3] = [
    ("tlc2.output.MP.warning2error", "warnings-are-errors"),
    ("tlc2.tool.impl.ModelConfig.nosymmetry", "no-symmetry"),
    ("tlc2.tool.impl.Tool.probabilistic", "generate"),
];

/// The properties that are refused when they are true, with the reason.
const REFUSED_SWITCHES: [(&str, &str); 4] = [
    ("tlc2.tool.Simulator.extendedStatistics", "a simulation does not count distinct states, values or retries"),
    ("tlc2.tool.Simulator.rl", "a simulation picks its actions uniformly"),
    ("tlc2.tool.Simulator.rlaction", "a simulation picks its actions uniformly"),
    (
        "tlc2.tool.impl.SpecProcessor.allowCyclicRedefinitions",
        "a replacement cannot call what it replaces; reach the original through a named INSTANCE",
    ),
];

/// The properties that are refused unless they are empty.
const REFUSED_SETTINGS: [(&str, &str); 2] = [
    ("tlc2.tool.impl.SpecProcessor.vetoed", "a constant definition has one value for the whole run"),
    ("user.dir", "start tlcrs in that folder"),
];

/// The properties of a command line. As in Java, the last value of each counts.
#[derive(Default)]
pub struct Properties {
    values: BTreeMap<String, String>,
}

impl Properties {
    /// Takes what follows a `-D`, and returns the flags that belong in its place.
    pub fn add(&mut self, property: &str) -> Vec<OsString> {
        let (name, value) = property.split_once('=').unwrap_or((property, ""));
        self.values.insert(name.to_owned(), value.to_owned());
        let flag = match name {
            "TLA-Library" => "--library",
            "tlc2.overrides.TLCOverrides" => "--override-registry",
            _ => return Vec::new(),
        };
        let items = std::env::split_paths(value).filter(|item| !item.as_os_str().is_empty());
        items.flat_map(|item| [flag.into(), item.into()]).collect()
    }

    /// The flags that stand for the properties in this command.
    pub fn flags(&self, command: &Command) -> Result<Vec<OsString>, String> {
        let takes = |flag: &str| command.get_arguments().any(|arg| arg.get_long() == Some(flag));
        let mut flags = Vec::new();
        for (name, value) in &self.values {
            if takes("property") {
                flags.push(format!("--property={name}={value}").into());
            }
            // Only a command that searches is affected.
            if !takes("workers") {
                continue;
            }
            let refuse = |reason: &str| format!("-D{name} is not supported: {reason}");
            let flag = match meaning(name, value).map_err(refuse)? {
                None => continue,
                Some(("stop-after", time)) if !takes("stop-after") => format!("--max-time{time}"),
                Some((flag, value)) if takes(flag) => format!("--{flag}{value}"),
                Some(_) => return Err(refuse("only `tlcrs check` takes it")),
            };
            flags.push(flag.into());
        }
        Ok(flags)
    }
}

/// The flag for a property, with what follows its name, or the reason why there can be none.
fn meaning(name: &str, value: &str) -> Result<Option<(&'static str, String)>, &'static str> {
    let find = |table: &[(&str, &'static str)]| table.iter().find(|(known, _)| *known == name).map(|row| row.1);
    let is_true = value.eq_ignore_ascii_case("true");
    let refused = find(&REFUSED_SWITCHES).filter(|_| is_true);
    if let Some(reason) = refused.or(find(&REFUSED_SETTINGS).filter(|_| !value.is_empty())) {
        return Err(reason);
    }
    let seconds = || value.parse::<i64>().map_err(|_| "its value must be a whole number of seconds");
    Ok(match name {
        _ if value.is_empty() => None,
        "tlc2.TLC.stopAfter" => (seconds()? > 0).then(|| ("stop-after", format!("={value}s"))),
        "tlc2.TLC.progressInterval" => Some(("periodic-interval", format!("={}s", seconds()?.unsigned_abs().max(1)))),
        "tlc2.tool.queue.IStateQueue" => (value == "StateDeque").then(|| ("depth-first", String::new())),
        _ => find(&SWITCHES).filter(|_| is_true).map(|flag| (flag, String::new())),
    })
}

/// Adds to the options of a Java command line the properties that the JVM takes from the environment.
pub fn with_environment(options: Vec<OsString>) -> Vec<OsString> {
    let read = |variable| {
        let text = std::env::var_os(variable).unwrap_or_default();
        split(&text.to_string_lossy()).into_iter().filter(|word| word.starts_with("-D")).map(OsString::from)
    };
    read("JAVA_TOOL_OPTIONS").chain(read("JDK_JAVA_OPTIONS")).chain(options).chain(read("_JAVA_OPTIONS")).collect()
}

/// The JVM splits at white space outside quotes. Unlike a shell it has no escapes, as Windows paths need.
fn split(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    for character in text.chars() {
        match (character, quote) {
            ('"' | '\'', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            (_, None) if character.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words
}
