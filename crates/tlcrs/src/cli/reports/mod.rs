//! The reports of a check, for programs and for people who were not there.

mod github;
mod itf;
mod json;
mod junit;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::Console;
use super::dump::Output;
use super::flags::destination;
use super::html::{self, Survey};
use crate::{Failure, Limit, Location, Outcome, Verdict, ViolationKind};

#[derive(clap::Args, Clone, Default)]
#[group(id = "reports")]
#[command(next_help_heading = "Reports")]
pub struct Args {
    /// Write the outcome as JSON; with `-`, to stdout, and all other text to stderr
    #[arg(long, value_name = "FILE", value_parser = destination)]
    json: Option<PathBuf>,
    /// Write JUnit XML, with a test case for each property
    #[arg(long, value_name = "FILE", value_parser = destination)]
    junit: Option<PathBuf>,
    /// Write the counterexample in the Informal Trace Format
    #[arg(long, value_name = "FILE", value_parser = destination)]
    itf: Option<PathBuf>,
    /// Write one self-contained page: trace, explanation, coverage and state graph
    #[arg(long, value_name = "FILE", value_parser = destination)]
    html: Option<PathBuf>,
}

/// What the reports tell of.
pub struct Run<'a> {
    /// The root module's file.
    pub spec: &'a Path,
    pub config: &'a Path,
    pub outcome: &'a Outcome,
    pub time: Duration,
}

/// The reports that one check owes.
pub struct Reports {
    args: Args,
    spec: PathBuf,
    config: PathBuf,
}

impl Args {
    pub fn takes_stdout(&self) -> bool {
        self.json.as_deref() == Some(Path::new("-"))
    }

    /// What the page needs to know of the state graph, if there is to be a page.
    pub fn survey(&self) -> Option<Survey> {
        self.html.as_ref().map(|_| Survey::default())
    }

    /// The files that are written whatever the outcome.
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let json = self.json.iter().filter(|_| !self.takes_stdout());
        json.chain(&self.junit).chain(&self.html)
    }
}

impl Reports {
    pub fn new(args: &Args, spec: &Path, config: Option<&Path>) -> Self {
        let named = |path: &Path, extension: &str| match path.extension() {
            Some(given) if given == "tla" || given.eq_ignore_ascii_case(extension) => path.to_owned(),
            _ => format!("{}.{extension}", path.display()).into(),
        };
        let spec = named(spec, "tla");
        Self {
            args: args.clone(),
            config: config.map_or_else(|| spec.with_extension("cfg"), |config| named(config, "cfg")),
            spec,
        }
    }

    pub fn want_explanation(&self) -> bool {
        self.args.files().next().is_some() || self.args.takes_stdout() || github::is_listening()
    }

    /// Empties the files, so that one that cannot be written stops the run before its search, and
    /// so that a run which is killed leaves no earlier run's pass behind.
    pub fn prepare(&self) -> Result<(), Failure> {
        self.args.files().try_for_each(|path| Output::create(path).map(drop))
    }

    /// Writes every report that it can, and returns the first failure.
    pub fn write(
        &self,
        console: &Console,
        outcome: &Outcome,
        survey: Option<&Survey>,
        time: Duration,
    ) -> Result<(), Failure> {
        let (args, spec, config) = (&self.args, &*self.spec, &*self.config);
        let run = Run { spec, config, outcome, time };
        if github::is_listening() {
            github::annotations(&run).iter().for_each(|line| console.line(line));
        }
        let save = |path: &Option<PathBuf>, text: &dyn Fn() -> String| {
            path.as_deref().map_or(Ok(()), |path| Output::save(path, &text()))
        };
        let trace = outcome.trace.as_ref();
        let results = [
            save(&args.junit, &|| junit::text(&run)),
            save(&args.html, &|| html::check(&run, survey)),
            trace.map_or(Ok(()), |trace| save(&args.itf, &|| itf::text(&run, trace))),
        ];
        results.into_iter().collect::<Result<(), _>>()?;
        if args.takes_stdout() {
            console.document(&json::text(&run));
            return Ok(());
        }
        save(&args.json, &|| json::text(&run))
    }
}

impl Run<'_> {
    /// The root module.
    pub fn name(&self) -> String {
        self.spec.file_stem().unwrap_or_default().display().to_string()
    }

    /// The verdict in one line.
    pub fn headline(&self) -> String {
        match &self.outcome.verdict {
            Verdict::Ok => "No error has been found".to_owned(),
            Verdict::Violated(violation) => {
                let kind = match violation.kind {
                    ViolationKind::Assumption => return "An assumption is false".to_owned(),
                    ViolationKind::Invariant => "Invariant",
                    ViolationKind::InitialProperty => "Property",
                    ViolationKind::ActionProperty => "Action property",
                    ViolationKind::Liveness => "Temporal property",
                    ViolationKind::Postcondition => "Postcondition",
                };
                let name = violation.name.as_ref().or(violation.properties.first());
                format!("{kind} {} is violated", name.map_or("", String::as_str))
            }
            Verdict::Deadlock => "Deadlock reached".to_owned(),
            Verdict::Incomplete(limit) => format!("The check is incomplete: {}", limit.reason()),
            Verdict::Sampled => "The simulation met no violation in its sample".to_owned(),
            Verdict::Exited => "The spec ended the run before the search did".to_owned(),
            Verdict::Error(failure) => {
                let message = &failure.errors()[0].message;
                format!("Error: {}", message.lines().next().unwrap_or_default())
            }
        }
    }

    /// The place to look at first.
    fn place(&self) -> Option<Location> {
        let Outcome { verdict, explanation, trace, .. } = self.outcome;
        let culprit = explanation.culprit().and_then(|point| point.span);
        culprit.map(|span| explanation.locate(span)).or_else(|| match verdict {
            Verdict::Violated(violation) => Some(violation.location.clone()),
            _ => {
                let last = trace.as_ref().and_then(|trace| trace.states.last()?.action.as_ref());
                let guard = || explanation.sections.first()?.points.first()?.span;
                last.map(|action| action.location.clone()).or_else(|| Some(explanation.locate(guard()?)))
            }
        })
    }
}

impl Limit {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Limit::Time => "it reached --max-time",
            Limit::States => "it reached --max-states",
            Limit::Depth => "it reached --max-depth",
            Limit::Interrupt => "it was interrupted",
            Limit::Memory => "it ran out of memory",
            Limit::Cluster => "a host was lost",
        }
    }
}
