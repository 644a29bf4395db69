//! The result that a check is meant to have.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::Verdict;

/// The exit code of a run whose result is not the expected one.
pub const UNEXPECTED: u8 = 20;

/// The result that a check should have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Expectation {
    /// A complete search that finds nothing.
    #[default]
    Ok,
    /// A deadlock.
    Deadlock,
    /// A violation of this invariant or property.
    Violated(String),
}

impl Expectation {
    /// Whether the verdict is the expected one.
    pub fn is_met(&self, verdict: &Verdict) -> bool {
        match self {
            Self::Ok => verdict.is_ok(),
            Self::Deadlock => matches!(verdict, Verdict::Deadlock),
            Self::Violated(name) => matches!(verdict, Verdict::Violated(violation)
                if violation.properties.contains(name) || violation.name.as_ref() == Some(name)),
        }
    }

    /// What to say of a verdict that does not meet it.
    pub fn mismatch(&self, verdict: &Verdict) -> String {
        format!("Expected {self}, but the result is {}.", Self::word_for(verdict))
    }

    /// A verdict, in the words of an expectation where there are such.
    pub fn word_for(verdict: &Verdict) -> String {
        match verdict {
            Verdict::Ok => "ok".into(),
            Verdict::Deadlock => "deadlock".into(),
            Verdict::Violated(violation) if violation.properties.is_empty() => "false assumption".into(),
            Verdict::Violated(violation) => format!("violated:{}", violation.properties.join(",")),
            Verdict::Incomplete(_) | Verdict::Sampled | Verdict::Exited => "incomplete".into(),
            Verdict::Error(_) => "error".into(),
        }
    }
}

impl FromStr for Expectation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text.trim(), text.trim().strip_prefix("violated:").map(str::trim)) {
            ("ok", _) => Ok(Self::Ok),
            ("deadlock", _) => Ok(Self::Deadlock),
            (_, Some(name)) if !name.is_empty() => Ok(Self::Violated(name.to_owned())),
            _ => Err("expected `ok`, `deadlock` or `violated:Name`"),
        }
    }
}

impl Display for Expectation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ok => f.write_str("ok"),
            Self::Deadlock => f.write_str("deadlock"),
            Self::Violated(name) => write!(f, "violated:{name}"),
        }
    }
}

/// What a config says of itself, in comments that TLC ignores.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// `\* spec: PATH`, from the config's folder.
    pub spec: Option<String>,
    /// `\* expect: RESULT`
    pub expected: Option<Expectation>,
    /// `\* impossible: PATH`, once for each trace that must not be a behaviour of the spec.
    pub impossible: Vec<String>,
}

impl Header {
    /// Only a line that is wholly such a comment counts.
    pub fn parse(config: &str) -> Result<Self, String> {
        let mut header = Self::default();
        for line in config.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(str::trim) {
            let block = || line.strip_prefix("(*")?.strip_suffix("*)");
            let comment = line.strip_prefix("\\*").or_else(block).unwrap_or_default();
            let repeated = match comment.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("spec", path)) => header.spec.replace(path.to_owned()).is_some(),
                Some(("expect", result)) => {
                    let expected = result.parse().map_err(|problem| format!("in `{line}`, {problem}"))?;
                    header.expected.replace(expected).is_some()
                }
                // With spaces in it and no such ending, it is a sentence.
                Some(("impossible", path)) if !path.contains(' ') || path.ends_with("json") => {
                    header.impossible.push(path.to_owned());
                    false
                }
                _ => false,
            };
            if repeated {
                return Err(format!("`{line}` is the second comment of its kind"));
            }
        }
        Ok(header)
    }
}
