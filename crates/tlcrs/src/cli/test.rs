//! `tlcrs test`

use std::path::{Path, PathBuf};
use std::time::Instant;

use tlcrs_check::expectation::{Header, UNEXPECTED};
use tlcrs_check::run::{self, Hooks};
use tlcrs_check::{Failure, Options, Outcome};
use tlcrs_model::Sources;
use tlcrs_report::json::TestResults;
use tlcrs_report::test::{self as report, TestResult};

use super::batch::{self, Abort};
use super::{flags, outputs};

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
    outputs::protect(&configs)?;
    if configs.is_empty() {
        return Err(Abort::Usage("there is no .cfg file under the paths given".into()));
    }
    let tests = args.batch.run("configs", |batch| {
        batch.map(batch.share(configs), &options, |config, options| check(args, config, options))
    });
    outputs::conflict()?;
    let code = if tests.iter().all(|test| test.passed) { 0 } else { UNEXPECTED };

    args.batch.say(&report::text(&tests, &args.batch.in_shard()));
    args.batch.write_junit("tlcrs test", code, || tests.iter().map(TestResult::case).collect())?;
    args.batch.write_json(code, || TestResults::new(&tests))?;
    Ok(code)
}

fn check(args: &Args, config: PathBuf, options: &Options) -> TestResult {
    let started = Instant::now();
    let header = read_header(&config);
    let Header { spec, expected } = header.clone().unwrap_or_default();
    let folder = config.parent().unwrap_or(Path::new(""));
    let spec = spec.map_or_else(|| config.with_extension("tla"), |spec| folder.join(spec));
    // A relative path would let a namesake in the working directory stand in for a module.
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let sources = args.library.spec(&absolute(&spec)).config_file(absolute(&config));
    let model = header.and_then(|_| run::load(&sources));
    outputs::protect_sources(&sources, model.as_ref().ok());
    let outcome = model.map_or_else(Outcome::failed, |model| {
        let options = options.clone();
        run::within(options.max_time, move || run::check(&model, &options, &Default::default(), Hooks::silent()))
            .unwrap_or_else(Outcome::out_of_time)
    });
    let expected = expected.unwrap_or_default();
    let passed = expected.is_met(&outcome.verdict) && (!args.deny_warnings || outcome.warnings.is_empty());
    TestResult { config, spec, expected, outcome, passed, time: started.elapsed() }
}

fn read_header(config: &Path) -> Result<Header, Failure> {
    let failed = |problem: String| Failure::other(format!("{}: {problem}", config.display()));
    let text = Sources::new().read(config).map_err(|error| failed(error.to_string()))?;
    Header::parse(&text).map_err(failed)
}
