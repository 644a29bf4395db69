//! `tlcrs test`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use quick_junit::{TestCase, TestCaseStatus};
use serde_json::{Value, json};
use tlcrs_model::Sources;

use super::batch::{self, Abort};
use super::{flags, outputs};
use tlcrs_check::expectation::{Expectation, Header, UNEXPECTED};
use tlcrs_check::run::{self, Hooks};
use tlcrs_check::{Failure, Options, Outcome, Verdict};
use tlcrs_report::text;
use tlcrs_report::text::indented;

/// Check every config under some paths, and compare each result with the expected one
#[derive(clap::Args)]
#[command(after_help = "\
A config names its spec and its result in comments, which TLC ignores:

  \\* spec: ../specs/Ledger.tla
  \\* expect: violated:AtMostOnce

By default the spec has the config's name, and the result is `ok`. It may also be `deadlock`.

Exit codes: 0 every result is the expected one, 20 not so.")]
pub struct Args {
    /// .cfg files, and folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Fail a config that gives a warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    library: flags::Library,
    #[command(flatten)]
    batch: batch::Args,
    #[command(flatten)]
    search: flags::Search,
    #[command(flatten)]
    evaluation: flags::Evaluation,
}

struct Test {
    config: PathBuf,
    spec: PathBuf,
    expected: Expectation,
    outcome: Outcome,
    passed: bool,
    time: Duration,
}

pub fn run(args: &Args) -> u8 {
    test_all(args).unwrap_or_else(Abort::report)
}

fn test_all(args: &Args) -> Result<u8, Abort> {
    args.batch.claim_outputs(None, [&args.paths, args.library.class_path()].concat())?;
    let mut options = Options::default();
    options.file_guard = outputs::guard();

    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    let configs = batch::find(&args.paths, "cfg")?;
    outputs::spare(&configs)?;
    if configs.is_empty() {
        return Err(Abort::Usage("there is no .cfg file under the paths given".into()));
    }
    let tests = args.batch.run("configs", |batch| {
        batch.map(batch.share(configs), &options, |config, options| Test::run(args, config, options))
    });
    outputs::conflict()?;
    let failed = tests.iter().filter(|test| !test.passed).count();
    let code = if failed == 0 { 0 } else { UNEXPECTED };

    let rows: Vec<_> = tests.iter().map(Test::row).collect();
    let noted = tests.iter().filter(|test| !test.passed || !test.outcome.warnings.is_empty());
    let notes: String =
        noted.map(|test| format!("\n{}:\n{}", test.config.display(), indented(&test.details()))).collect();
    let (table, passed) = (text::table(&rows), tests.len() - failed);
    args.batch.say(&format!("{table}{notes}\n{passed} passed, {failed} failed{}.", args.batch.in_shard()));
    let each = || tests.iter().map(Test::json).collect::<Vec<_>>();
    args.batch.write_junit("tlcrs test", code, || tests.iter().map(Test::case).collect())?;
    args.batch.write_json("test", code, || json!({"passed": passed, "failed": failed, "tests": each()}))?;
    Ok(code)
}

impl Test {
    fn run(args: &Args, config: PathBuf, options: &Options) -> Self {
        let started = Instant::now();
        let header = read_header(&config);
        let Header { spec, expected } = header.clone().unwrap_or_default();
        let folder = config.parent().unwrap_or(Path::new(""));
        let spec = spec.map_or_else(|| config.with_extension("tla"), |spec| folder.join(spec));
        // A relative path would let a namesake in the working directory stand in for a module.
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let sources = args.library.spec(&absolute(&spec)).config_file(absolute(&config));
        let model = header.and_then(|_| run::load(&sources));
        outputs::spare_sources(&sources, model.as_ref().ok());
        let outcome = model.map_or_else(Outcome::failed, |model| {
            let options = options.clone();
            run::within(options.max_time, move || run::check(&model, &options, &Default::default(), Hooks::silent()))
                .unwrap_or_else(Outcome::out_of_time)
        });
        let expected = expected.unwrap_or_default();
        let passed = expected.is_met(&outcome.verdict) && (!args.deny_warnings || outcome.warnings.is_empty());
        Self { config, spec, expected, outcome, passed, time: started.elapsed() }
    }

    fn result(&self) -> String {
        Expectation::word_for(&self.outcome.verdict)
    }

    fn row(&self) -> Vec<String> {
        vec![
            if self.passed { "pass" } else { "FAIL" }.into(),
            self.config.display().to_string(),
            self.result(),
            text::plural(self.outcome.counts.distinct, "state"),
            format!("{:.2}s", self.time.as_secs_f64()),
        ]
    }

    /// Why it failed, and its warnings.
    fn details(&self) -> String {
        let mut lines = Vec::new();
        if !self.expected.is_met(&self.outcome.verdict) {
            lines.push(self.expected.mismatch(&self.outcome.verdict));
            match &self.outcome.verdict {
                Verdict::Error(failure) => lines.extend(failure.errors().iter().map(ToString::to_string)),
                Verdict::Violated(violation) => lines.push(format!("The false formula is at {}.", violation.location)),
                _ => {}
            }
            lines.extend(self.outcome.trace.as_ref().map(text::changes));
        }
        lines.extend(self.outcome.warnings.iter().map(|warning| format!("warning: {warning}")));
        lines.join("\n")
    }

    fn json(&self) -> Value {
        let outcome = &self.outcome;
        let errors = match &outcome.verdict {
            Verdict::Error(failure) => failure.errors(),
            _ => &[],
        };
        json!({
            "config": self.config.display().to_string(),
            "spec": self.spec.display().to_string(),
            "expected": self.expected.to_string(),
            "result": self.result(),
            "passed": self.passed,
            "distinct_states": outcome.counts.distinct,
            "trace_length": outcome.trace.as_ref().map(|trace| trace.states.len()),
            "errors": errors.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "warnings": outcome.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "seconds": self.time.as_secs_f64(),
        })
    }

    fn case(&self) -> TestCase {
        let status = match self.passed {
            true => TestCaseStatus::success(),
            false => tlcrs_report::junit::failure(&self.result(), &self.details()),
        };
        let mut case = TestCase::new(self.config.display().to_string(), status);
        case.set_classname(self.spec.display().to_string()).set_time(self.time);
        case
    }
}

fn read_header(config: &Path) -> Result<Header, Failure> {
    let failed = |problem: String| Failure::other(format!("{}: {problem}", config.display()));
    let text = Sources::new().read(config).map_err(|error| failed(error.to_string()))?;
    Header::parse(&text).map_err(failed)
}
