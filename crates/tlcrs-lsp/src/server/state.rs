//! What the server remembers, and how it keeps the client's diagnostics current.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Duration;

use lsp_types::{MessageType, PublishDiagnosticsParams, Uri};
use serde_json::json;

use super::transport::{Event, log, notify, request};
use crate::check::{Count, Job, Launcher, Report, Running, Status};
use crate::diagnostics::{self, Findings, heading};
use crate::models::{self, ModelFiles};
use crate::place::Place;
use crate::problem::{Problem, Severity, file_name};
use crate::protocol::{Converter, is_file};
use crate::workspace::{Language, Workspace};

pub struct Server {
    pub workspace: Workspace,
    pub launcher: Launcher,
    pub checks_on_save: bool,
    pub budget: Duration,
    /// The library folders of the command line and the environment.
    pub fixed_library: Vec<PathBuf>,
    /// The request that makes the client ask for the actions' counts again.
    pub refresh_counts: Option<&'static str>,
    pub can_watch: bool,
    /// The evaluation for the latest hover.
    pub evaluation: Option<Running>,
    events: Sender<Event>,
    findings: BTreeMap<PathBuf, Findings>,
    /// The buffers whose findings are out of date, most urgent first.
    stale: VecDeque<PathBuf>,
    /// What the client was last told of each file, and for which version.
    published: BTreeMap<PathBuf, (Option<i32>, Vec<Problem>)>,
    check: Option<Check>,
    checks_started: u64,
}

/// The latest check.
struct Check {
    /// The header of the file that was saved.
    heading: Place,
    model: ModelFiles,
    running: Option<Running>,
    report: Option<Report>,
}

impl Check {
    fn reads(&self, path: &Path) -> bool {
        let is_read = |report: &Report| report.reads.is_empty() || report.reads.iter().any(|read| read == path);
        self.model.config == path
            || (Language::of(path) == Some(Language::Module) && self.report.as_ref().is_none_or(is_read))
    }
}

impl Server {
    pub fn new(workspace: Workspace, launcher: Launcher, events: Sender<Event>) -> Self {
        Self {
            fixed_library: workspace.library.clone(),
            workspace,
            launcher,
            checks_on_save: true,
            budget: Duration::from_secs(1),
            refresh_counts: None,
            can_watch: false,
            evaluation: None,
            events,
            findings: BTreeMap::new(),
            stale: VecDeque::new(),
            published: BTreeMap::new(),
            check: None,
            checks_started: 0,
        }
    }

    pub fn stop(&mut self) {
        (self.check, self.evaluation) = (None, None);
        self.stale.clear();
    }

    /// Notes that the text of a file is another now. What a check found in the old one goes.
    pub fn text_changed(&mut self, path: &Path) {
        let readers = self.findings.iter().filter(|(_, found)| found.reads.contains(path));
        let readers: Vec<_> = readers.map(|(reader, _)| reader.clone()).collect();
        readers.iter().for_each(|reader| self.mark_stale(reader));
        self.stale.retain(|other| other != path);
        self.stale.push_front(path.to_owned());
        if self.check.as_ref().is_some_and(|check| check.reads(path)) {
            self.drop_check();
        }
    }

    /// Notes that files may have come or gone, or that other ones are meant.
    pub fn files_changed(&mut self) {
        self.workspace.forget_files();
        let open: Vec<_> = self.workspace.buffers.keys().cloned().collect();
        open.iter().for_each(|path| self.mark_stale(path));
    }

    pub fn mark_stale(&mut self, path: &Path) {
        if !self.stale.iter().any(|other| other == path) {
            self.stale.push_back(path.to_owned());
        }
    }

    pub fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    pub fn refresh_one(&mut self) {
        self.stale.front().cloned().into_iter().for_each(|path| self.refresh(&path));
    }

    /// Works out a file's problems again if they are out of date, and publishes them.
    pub fn refresh(&mut self, path: &Path) {
        let Some(position) = self.stale.iter().position(|other| other == path) else { return };
        self.stale.remove(position);
        self.findings.remove(path);
        if let Some(buffer) = self.workspace.buffers.get(path) {
            let top = heading(&self.workspace, path);
            let mut found =
                catch_unwind(AssertUnwindSafe(|| diagnostics::of(&self.workspace, path))).unwrap_or_else(|_| {
                    let message =
                        "this file is not checked: tlcrs has met a fault of its own, and has written it to its log";
                    Findings {
                        problems: vec![Problem::new(top.clone(), Severity::Warning, message)],
                        ..Findings::default()
                    }
                });
            // A module that is in no file cannot have the wrong name for it.
            found.problems.retain(|problem| is_file(&buffer.uri) || top.range().is_empty() || problem.place != top);
            self.findings.insert(path.to_owned(), found);
        }
        self.publish(path);
    }

    /// What typing and the latest check have found in a file.
    pub fn problems(&self, path: &Path) -> Vec<Problem> {
        let mut problems = self.findings.get(path).map_or(Vec::new(), |found| found.problems.clone());
        let typed = problems.len();
        for problem in self.report().iter().flat_map(|report| &report.problems).filter(|it| it.place.path == path) {
            if !problems[..typed].iter().any(|known| known.place == problem.place && known.message == problem.message) {
                problems.push(problem.clone());
            }
        }
        problems
    }

    fn publish(&mut self, path: &Path) {
        let now = (self.workspace.buffers.get(path).map(|buffer| buffer.version), self.problems(path));
        let before = self.published.remove(path).unwrap_or_default();
        if now != before {
            let mut converter = Converter::new(&self.workspace);
            let diagnostics = now.1.iter().map(|problem| converter.diagnostic(problem)).collect();
            let params = PublishDiagnosticsParams::new(converter.uri(path), diagnostics, now.0);
            notify("textDocument/publishDiagnostics", params);
        }
        if now != Default::default() {
            self.published.insert(path.to_owned(), now);
        }
    }

    /// Takes back the problems of a buffer that has been closed. Those of the latest check come again.
    pub fn withdraw(&mut self, path: &Path, uri: Uri) {
        self.published.remove(path);
        notify("textDocument/publishDiagnostics", PublishDiagnosticsParams::new(uri, Vec::new(), None));
        self.mark_stale(path);
    }

    fn report(&self) -> Option<&Report> {
        self.check.as_ref()?.report.as_ref()
    }

    /// The latest check's result and its counts, where they belong in a file.
    pub fn counts(&self, path: &Path) -> Vec<Count> {
        let Some((check, report)) = self.check.as_ref().zip(self.report()) else { return Vec::new() };
        let counts = report.counts.iter().filter(|count| count.place.path == path).cloned();
        // A count must not be seen without the result that says whether it is complete.
        let has_result = path == check.heading.path || path == check.model.spec || counts.clone().next().is_some();
        let result = has_result.then(|| Count { place: heading(&self.workspace, path), text: report.summary.clone() });
        result.into_iter().chain(counts).collect()
    }

    /// Starts a check of the model that a saved file belongs to, in place of the one before.
    pub fn start_check(&mut self, saved: &Path) {
        let model = match Language::of(saved).filter(|_| self.checks_on_save) {
            Some(Language::Module) => models::of_module(&self.workspace, saved),
            Some(Language::Config) => models::of_config(&self.workspace, saved),
            _ => return,
        };
        let Some(model) = model else {
            return log(MessageType::INFO, format!("{} is not checked: no model was found for it", file_name(saved)));
        };
        self.drop_check();
        self.checks_started += 1;
        let (heading, number, events) = (heading(&self.workspace, saved), self.checks_started, self.events.clone());
        let job = Job::new(&self.workspace, model.clone(), heading.clone(), self.budget);
        let started = self.launcher.start(&job, move |report| drop(events.send(Event::Checked(number, report))));
        let failure =
            started.as_ref().err().map(|error| format!("cannot start {}: {error}", self.launcher.program.display()));
        self.check = Some(Check { heading, model, running: started.ok(), report: None });
        self.tell("running", "Checking", 0);
        failure.into_iter().for_each(|reason| self.show(Err(reason)));
    }

    pub fn finish_check(&mut self, number: u64, report: Option<Report>) {
        if number == self.checks_started {
            self.show(
                report.ok_or_else(|| "its process ended without a result, perhaps for lack of memory".to_owned()),
            );
        }
    }

    fn show(&mut self, report: Result<Report, String>) {
        let Some(check) = &mut self.check else { return };
        let mut report = report.unwrap_or_else(|reason| Report::missing(&check.heading, &reason));
        // The result must be seen in the file that was saved, wherever its cause is.
        let result =
            report.problems.first().filter(|it| report.status != Status::Passed && it.place.path != check.heading.path);
        let is_shown = |path: &Path| {
            self.findings.get(path).is_some_and(|it| it.problems.iter().any(|it| it.severity == Severity::Error))
        };
        let elsewhere =
            result.filter(|_| !is_shown(&check.heading.path)).map(|it| it.clone().seen_from(check.heading.clone()));
        report.problems.extend(elsewhere);
        let saved = check.heading.path.clone();
        let files: BTreeSet<PathBuf> =
            report.problems.iter().map(|it| it.place.path.clone()).chain([saved.clone()]).collect();
        let (status, summary, states) = (json!(report.status), report.summary.clone(), report.distinct_states);
        (check.running, check.report) = (None, Some(report));
        // The client hears that the check has ended even if it found nothing.
        self.published.remove(&saved);
        for path in files {
            self.refresh(&path);
            self.publish(&path);
        }
        self.refresh_counts.into_iter().for_each(|method| request(method, ()));
        self.tell(status.as_str().unwrap_or_default(), &summary, states);
        log(MessageType::INFO, summary);
    }

    fn drop_check(&mut self) {
        self.tell("cleared", "Not checked since the last edit", 0);
        let Some(report) = self.check.take().and_then(|check| check.report) else { return };
        report.problems.iter().for_each(|problem| self.mark_stale(&problem.place.path));
        self.refresh_counts.into_iter().for_each(|method| request(method, ()));
    }

    /// For a status line.
    fn tell(&self, status: &str, message: &str, distinct_states: u64) {
        let Some(Check { model, .. }) = &self.check else { return };
        let converter = Converter::new(&self.workspace);
        let (spec, config) = (converter.uri(&model.spec), converter.uri(&model.config));
        let params = json!({
            "status": status, "message": message, "distinctStates": distinct_states, "spec": spec, "config": config,
        });
        notify("tlcrs/check", params);
    }
}
