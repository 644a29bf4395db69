//! The flags for the reports of a check, and the writing of their files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tlcrs_check::{Failure, Outcome, Spec};
use tlcrs_report::html::{self, GraphSummary};
use tlcrs_report::itf::ItfTrace;
use tlcrs_report::json::{self, CheckReport};
use tlcrs_report::text::Output;
use tlcrs_report::{CheckResult, github, junit, lcov};

use super::console::Console;
use super::flags::destination;
use super::outputs::{self, Claim, Kind};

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
    /// Write which lines, guards and disjuncts were exercised as an LCOV tracefile; it slows the run
    #[arg(long, value_name = "FILE", value_parser = destination)]
    lcov: Option<PathBuf>,
}

/// The reports that one check was asked for.
pub struct Reports {
    args: Args,
    spec: PathBuf,
    config: PathBuf,
}

impl Args {
    pub fn takes_stdout(&self) -> bool {
        self.json.as_deref() == Some(Path::new("-"))
    }

    pub fn has_page(&self) -> bool {
        self.html.is_some()
    }

    pub fn has_lcov(&self) -> bool {
        self.lcov.is_some()
    }

    /// What the page needs to know of the state graph, if there is to be a page.
    pub fn graph_summary(&self) -> Option<GraphSummary> {
        self.html.as_ref().map(|_| GraphSummary::default())
    }

    pub fn claims(&self) -> impl Iterator<Item = Claim> {
        let flags = [
            ("--json", Kind::Report, self.json.clone().filter(|_| !self.takes_stdout())),
            ("--junit", Kind::Junit, self.junit.clone()),
            ("--html", Kind::Report, self.html.clone()),
            ("--lcov", Kind::Report, self.lcov.clone()),
            ("--itf", Kind::Trace, self.itf.clone()),
        ];
        flags.into_iter().filter_map(|(flag, kind, path)| Some((flag, kind, path?)))
    }
}

impl Reports {
    pub fn new(args: &Args, spec: &Spec) -> Self {
        let [spec, config] = spec.files();
        Self { args: args.clone(), spec, config }
    }

    pub fn want_explanation(&self) -> bool {
        [&self.args.json, &self.args.junit, &self.args.html, &self.args.itf].iter().any(|path| path.is_some())
            || github::is_listening()
    }

    /// Writes every report that it can. If one fails, so does the run: the others then tell of that,
    /// and its outcome is returned.
    pub fn write(
        &self,
        console: &Console,
        outcome: &Outcome,
        graph_summary: Option<&GraphSummary>,
        time: Duration,
    ) -> Option<Outcome> {
        let (spec, config) = (&*self.spec, &*self.config);
        let failed =
            self.write_files(&CheckResult { spec, config, outcome, time }, graph_summary).err().map(Outcome::failed);
        let run = CheckResult { spec, config, outcome: failed.as_ref().unwrap_or(outcome), time };
        if failed.is_some() {
            let _ = self.write_files(&run, None);
        }
        if github::is_listening() {
            github::annotations(&run).iter().for_each(|line| console.line(line));
        }
        if self.args.takes_stdout() {
            console.document(&json::text(&CheckReport::new(&run)));
        }
        failed
    }

    /// Tries each, and returns the first failure.
    fn write_files(&self, run: &CheckResult<'_>, graph_summary: Option<&GraphSummary>) -> Result<(), Failure> {
        let save = |path: &Option<PathBuf>, text: &dyn Fn() -> String| {
            let path = path.as_deref().filter(|path| !outputs::is_refused(path));
            path.map_or(Ok(()), |path| outputs::save(path, &text()))
        };
        let (args, trace) = (&self.args, run.outcome.trace.as_ref());
        let results = [
            save(&args.html, &|| html::check(run, graph_summary)),
            trace.map_or(Ok(()), |trace| save(&args.itf, &|| json::text(&ItfTrace::new(run, trace)))),
            if args.takes_stdout() { Ok(()) } else { save(&args.json, &|| json::text(&CheckReport::new(run))) },
            save(&args.lcov, &|| lcov::text(run.outcome.activity.coverage.as_ref())),
            save(&args.junit, &|| junit::text(run)),
        ];
        results.into_iter().collect()
    }
}
