//! What is shown as a diagnostic, whether typing or a search found it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tlcrs_check::{Diagnostic, Location};

use crate::place::{Edit, Place};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub place: Place,
    pub severity: Severity,
    /// The stable name of its kind.
    pub code: Option<String>,
    pub message: String,
    pub hint: Option<String>,
    /// Other places that bear on it, each with a label.
    pub related: Vec<(Place, String)>,
    pub remedy: Option<Remedy>,
}

/// What is known of how to mend a problem, beside its hint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remedy {
    Edits(Fix),
    /// The problem's text must say that these variables keep their values.
    Unchanged(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub files: Vec<(PathBuf, Vec<Edit>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Information,
    /// Text that has no effect, which editors dim.
    Dead,
}

impl Problem {
    pub fn new(place: Place, severity: Severity, message: impl Into<String>) -> Self {
        Self { place, severity, code: None, message: message.into(), hint: None, related: Vec::new(), remedy: None }
    }

    /// A diagnostic of the checker's, at the innermost place in the user's text or else at `fallback`.
    pub fn of(found: &Diagnostic, severity: Severity, fallback: &Place) -> Self {
        let mut inside_out = found.location.iter().chain(found.calls.iter().rev().map(|call| &call.location));
        let related = found.related.iter().filter_map(|(location, label)| Some((users(location)?, label.clone())));
        let remedy = found.fix.as_ref().map(|fix| {
            let mut files: BTreeMap<PathBuf, Vec<Edit>> = BTreeMap::new();
            for edit in &fix.edits {
                files
                    .entry(edit.location.file().into())
                    .or_default()
                    .push(Edit::new(edit.location.bytes(), &edit.text));
            }
            Remedy::Edits(Fix { title: fix.title.clone(), files: files.into_iter().collect() })
        });
        Self {
            remedy,
            code: found.name().map(str::to_owned),
            hint: found.hint.clone(),
            related: related.collect(),
            ..Self::new(inside_out.find_map(users).unwrap_or_else(|| fallback.clone()), severity, &found.message)
        }
    }

    pub fn with_code(self, code: &str) -> Self {
        Self { code: Some(code.to_owned()), ..self }
    }

    /// The same problem as it is shown in another file, at `place`.
    pub fn seen_from(mut self, place: Place) -> Self {
        let own = std::mem::replace(&mut self.place, place);
        self.message = format!("in {}: {}", file_name(&own.path), self.message);
        self.related.insert(0, (own, "it is here".to_owned()));
        Self { remedy: self.remedy.filter(|remedy| matches!(remedy, Remedy::Edits(_))), ..self }
    }
}

/// The place to show for a location, unless it is in a built-in module, which has no folder.
pub fn users(location: &Location) -> Option<Place> {
    let location = location.origin();
    location.file().has_root().then(|| Place::new(location.file(), location.bytes()))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
