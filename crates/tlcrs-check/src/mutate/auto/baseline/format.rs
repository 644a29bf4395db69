//! The file of accepted survivors, which docs/mutation.md defines.

use std::fmt::{self, Display, Formatter};

use crate::mutate::Edit;
use crate::mutate::auto::graph::Effect;
use crate::mutate::auto::results::MutantStatus;
use crate::mutate::format::Malformed;

/// The newest version that is read, and the one that is written.
const VERSION: u32 = 1;

const EFFECTS: [(&str, MutantStatus); 5] = [
    ("adds-behaviour", MutantStatus::Survived(Effect::Adds)),
    ("changes-fairness", MutantStatus::Survived(Effect::Fairness)),
    ("removes-behaviour", MutantStatus::Survived(Effect::Removes)),
    ("same-graph", MutantStatus::Survived(Effect::Nothing)),
    ("undecided", MutantStatus::Undecided),
];

/// The survivors that a team has accepted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baseline {
    /// The comment lines that belong to no entry.
    pub comments: Vec<String>,
    /// One for each survivor.
    pub entries: Vec<Entry>,
}

/// One accepted survivor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The change that makes it.
    pub edit: Edit,
    /// How it differed from the spec when it was accepted.
    pub status: Option<MutantStatus>,
    /// The lines of the reason.
    pub why: Vec<String>,
    /// The comment lines above it and inside it.
    pub comments: Vec<String>,
    /// The line of its `@@`.
    pub line: usize,
}

impl Baseline {
    /// Reads the text of a file. A blank one accepts nothing.
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let mut reader = Reader::default();
        for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
            reader.line(line, text.trim()).map_err(|message| Malformed { line, message })?;
        }
        let Reader { mut baseline, mut comments, .. } = reader;
        baseline.comments.append(&mut comments);
        match baseline.entries.iter().find(|entry| entry.edit.find.is_empty()) {
            Some(Entry { line, edit, .. }) => {
                Err(Malformed { line: *line, message: format!("`@@ {}` has no `-` line", edit.definition) })
            }
            None => Ok(baseline),
        }
    }
}

#[derive(Default)]
struct Reader {
    baseline: Baseline,
    has_version: bool,
    /// The comments since the last line that was none.
    comments: Vec<String>,
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), String> {
        if line.is_empty() || line.starts_with('#') || line.starts_with("\\*") {
            self.comments.extend((!line.is_empty()).then(|| line.to_owned()));
            return Ok(());
        }
        let field = line.split_once(':').map(|(key, value)| (key.trim(), value.trim()));
        if !std::mem::replace(&mut self.has_version, true) {
            self.baseline.comments.append(&mut self.comments);
            return match field {
                Some(("version", value)) if value.parse() == Ok(VERSION) => Ok(()),
                Some(("version", value)) => {
                    Err(format!("this tlcrs reads version {VERSION} of the format, not `{value}`"))
                }
                _ => Err(format!("a baseline starts with `version: {VERSION}`")),
            };
        }
        if let Some(name) = line.strip_prefix("@@").map(str::trim) {
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err("`@@` takes the name of one definition, without its parameters".into());
            }
            let edit = Edit { definition: name.to_owned(), ..Edit::default() };
            self.baseline.entries.push(Entry { edit, line: number, ..Entry::default() });
        }
        let entry = self.baseline.entries.last_mut().ok_or("an entry starts with `@@ Name`")?;
        entry.comments.append(&mut self.comments);
        let Edit { find, replace, .. } = &mut entry.edit;
        match (line.as_bytes()[0], field) {
            (b'@', _) if entry.line == number => {}
            (b'-', _) if replace.is_empty() => find.push(line[1..].to_owned()),
            (b'-', _) => return Err("an entry has one edit; start another with `@@ Name`".into()),
            (b'+', _) if find.is_empty() => return Err("a `+` line must follow the `-` lines that it replaces".into()),
            (b'+', _) => replace.push(line[1..].to_owned()),
            (_, Some(("why", reason))) => entry.why.extend((!reason.is_empty()).then(|| reason.to_owned())),
            (_, Some(("effect", word))) => {
                let known = EFFECTS.iter().find(|(name, _)| *name == word);
                let names = || EFFECTS.map(|(name, _)| name).join(", ");
                entry.status = Some(known.ok_or_else(|| format!("the effects are {}", names()))?.1);
            }
            _ => return Err("a line of an entry starts with `why:`, `effect:`, `-` or `+`".into()),
        }
        Ok(())
    }
}

impl Entry {
    /// Why it is accepted, on one line.
    pub fn reason(&self) -> String {
        self.why.join(" ")
    }
}

impl Display for Baseline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.comments.iter().try_for_each(|comment| writeln!(f, "{comment}"))?;
        writeln!(f, "version: {VERSION}")?;
        for Entry { edit, status, why, comments, .. } in &self.entries {
            writeln!(f)?;
            comments.iter().try_for_each(|comment| writeln!(f, "{comment}"))?;
            writeln!(f, "@@ {}", edit.definition)?;
            if why.is_empty() {
                writeln!(f, "why:")?;
            }
            why.iter().try_for_each(|line| writeln!(f, "why: {line}"))?;
            let mut effects = EFFECTS.iter().filter(|(_, known)| Some(*known) == *status);
            effects.try_for_each(|(name, _)| writeln!(f, "effect: {name}"))?;
            write!(f, "{}", edit.diff())?;
        }
        Ok(())
    }
}
