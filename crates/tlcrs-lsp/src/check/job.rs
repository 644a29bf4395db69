//! What passes between the server and the process that evaluates.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tlcrs_model::Sources;

use crate::models::ModelFiles;
use crate::place::Place;
use crate::problem::{Problem, Severity};
use crate::workspace::Workspace;

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub model: ModelFiles,
    /// The name whose value is wanted, in place of a search. The answer is an `Option<String>`.
    pub evaluate: Option<String>,
    pub budget: Duration,
    /// Where to show what has no place of its own.
    pub heading: Place,
    library: Vec<PathBuf>,
    buffers: Vec<(PathBuf, String)>,
}

impl Job {
    pub fn new(workspace: &Workspace, model: ModelFiles, heading: Place, budget: Duration) -> Self {
        let buffers = workspace.buffers.iter().map(|(path, buffer)| (path.clone(), buffer.text.source.to_string()));
        Self { model, evaluate: None, budget, heading, library: workspace.library.clone(), buffers: buffers.collect() }
    }

    pub fn spec(&self) -> tlcrs_check::Spec {
        let sources = self.library.iter().fold(Sources::new(), Sources::with_library);
        self.model.spec(self.buffers.iter().fold(sources, |sources, (path, text)| sources.with_text(path, &**text)))
    }
}

/// The result of a check.
#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub status: Status,
    /// The result in one line.
    pub summary: String,
    pub distinct_states: u64,
    pub problems: Vec<Problem>,
    pub counts: Vec<Count>,
    /// The modules that were read.
    pub reads: Vec<PathBuf>,
}

impl Report {
    /// Stands for the report of a check that gave none.
    pub fn missing(heading: &Place, reason: &str) -> Self {
        let summary = format!("The check is incomplete: {reason}");
        let problems = vec![Problem::new(heading.clone(), Severity::Warning, &summary).with_code("incomplete")];
        Self {
            status: Status::Incomplete,
            summary,
            distinct_states: 0,
            problems,
            counts: Vec::new(),
            reads: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Every reachable state was searched, and nothing was found.
    Passed,
    /// A violation or a deadlock.
    Failed,
    Error,
    Incomplete,
}

/// What an action did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Count {
    /// Its name, or its text if it has none.
    pub place: Place,
    pub text: String,
}
