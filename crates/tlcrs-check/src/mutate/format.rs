//! The `.mutation` format, which docs/mutation.md defines.

use std::fmt::{self, Display, Formatter};

use tlcrs_syntax::LineIndex;

/// The newest version that is read, and the one that is written.
const VERSION: u32 = 1;

/// One deliberate defect, and the property that must catch it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mutation {
    /// The name of the property, or `Deadlock`.
    pub property: String,
    /// What the defect is, in its author's words.
    pub why: String,
    /// The changes that make it.
    pub edits: Vec<Edit>,
}

/// One replacement inside a definition, or inside a part of a PlusCal algorithm.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    /// `Name` or `Module!Name`. A colon after it means the part of an algorithm.
    pub definition: String,
    /// The `-` lines, each without its mark.
    pub find: Vec<String>,
    /// The `+` lines, each without its mark.
    pub replace: Vec<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Malformed {
    pub line: usize,
    pub message: String,
}

impl Mutation {
    /// Reads the text of a `.mutation` file.
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let mut reader = Reader::default();
        let mut line = 1;
        for (number, text) in (1..).zip(text.split_terminator(['\n', '\r'])) {
            line = number;
            (reader.line(text.trim())).map_err(|message| Malformed { line, message })?;
        }
        reader.finish().map_err(|message| Malformed { line, message })
    }
}

#[derive(Default)]
struct Reader {
    mutation: Mutation,
    /// The name after the latest `@@`.
    definition: Option<String>,
    /// Whether a `-` line has followed that `@@`.
    has_edit: bool,
    /// Whether the line before was a `-` line.
    finding: bool,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let was_finding = std::mem::take(&mut self.finding);
        if line.is_empty() {
            Ok(())
        } else if line.starts_with('#') || line.starts_with("\\*") {
            self.finding = was_finding;
            Ok(())
        } else if let Some(name) = line.strip_prefix("@@") {
            self.open(name.trim())
        } else if let Some(text) = line.strip_prefix('-') {
            self.find(text, was_finding)
        } else if let Some(text) = line.strip_prefix('+') {
            let edit = self.mutation.edits.last_mut().filter(|_| self.has_edit);
            let edit = edit.ok_or("a `+` line must follow the `-` lines that it replaces")?;
            edit.replace.push(text.to_owned());
            Ok(())
        } else if self.definition.is_some() {
            Err("after `@@`, a line starts with `-`, `+` or `@@`".into())
        } else {
            let field = line.split_once(':');
            let (key, value) = field.ok_or("expected `property: Name`, `why: text` or `@@ Name`")?;
            self.field(key.trim(), value.trim())
        }
    }

    fn open(&mut self, name: &str) -> Result<(), String> {
        self.require_edit()?;
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err("`@@` takes the name of one definition, without its parameters".into());
        }
        (self.definition, self.has_edit) = (Some(name.to_owned()), false);
        Ok(())
    }

    fn find(&mut self, text: &str, continues: bool) -> Result<(), String> {
        let definition = (self.definition.as_ref()).ok_or("a `-` line needs `@@ Name` above it")?;
        match self.mutation.edits.last_mut() {
            Some(edit) if continues => edit.find.push(text.to_owned()),
            _ => self.mutation.edits.push(Edit {
                definition: definition.clone(),
                find: vec![text.to_owned()],
                replace: Vec::new(),
            }),
        }
        (self.has_edit, self.finding) = (true, true);
        Ok(())
    }

    fn field(&mut self, key: &str, value: &str) -> Result<(), String> {
        let Mutation { property, why, .. } = &mut self.mutation;
        match key {
            "version" if value.parse() == Ok(VERSION) => {}
            "version" => {
                return Err(format!("this tlcrs reads version {VERSION} of the format, not `{value}`"));
            }
            "property" if !property.is_empty() || value.contains([' ', '\t', ',']) => {
                return Err("a mutation has one property; use a file for each".into());
            }
            "property" => *property = value.to_owned(),
            "why" if why.is_empty() => *why = value.to_owned(),
            "why" => why.extend([" ", value]),
            _ => return Err("the fields are `version`, `property` and `why`".into()),
        }
        Ok(())
    }

    fn require_edit(&self) -> Result<(), String> {
        match &self.definition {
            Some(name) if !self.has_edit => Err(format!("`@@ {name}` has no `-` line")),
            _ => Ok(()),
        }
    }

    fn finish(self) -> Result<Mutation, String> {
        self.require_edit()?;
        if self.mutation.property.is_empty() {
            return Err("the file has no `property: Name`".into());
        }
        if self.mutation.edits.is_empty() {
            return Err("the file has no edit, which starts with `@@ Name`".into());
        }
        Ok(self.mutation)
    }
}

impl Display for Mutation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "version: {VERSION}\nproperty: {}\nwhy: {}", self.property, self.why)?;
        (self.edits.iter()).try_for_each(|edit| write!(f, "\n@@ {}\n{}", edit.definition, edit.diff()))
    }
}

impl Edit {
    /// The name of the definition or of the part of an algorithm.
    pub fn name(&self) -> &str {
        self.definition.trim_end_matches(':')
    }

    /// The `-` and `+` lines.
    pub fn diff(&self) -> String {
        let find = self.find.iter().map(|line| format!("-{line}\n"));
        let replace = self.replace.iter().map(|line| format!("+{line}\n"));
        find.chain(replace).collect()
    }
}

/// The lines of a text, moved left together until one starts after a single blank.
pub(super) fn dedented(text: &str) -> Vec<String> {
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let lines: Vec<String> = lines.map(without_tabs).collect();
    let indent = lines.iter().map(|line| line.len() - line.trim_start_matches(' ').len()).min();
    let line = |line: &String| format!(" {}", line[indent.unwrap_or(0)..].trim_end());
    lines.iter().map(line).collect()
}

fn without_tabs(line: &str) -> String {
    let index = LineIndex::new(line);
    let column = |offset: usize| index.position(line, offset as u32).column as usize;
    let widen = |(at, character)| match character {
        '\t' => " ".repeat(column(at + 1) - column(at)),
        other => String::from(other),
    };
    line.char_indices().map(widen).collect()
}

/// Why an edit cannot be made.
#[derive(Debug)]
pub enum EditError {
    /// The spec does not have the text, or has it twice.
    Stale(String),
    /// The edit would fit no spec.
    Malformed(String),
}
