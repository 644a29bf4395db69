//! `tlcrs test`

use std::path::{Path, PathBuf};
use std::time::Instant;

use tlcrs_check::behaviours::{Fit, Saved, replay};
use tlcrs_check::expectation::{Header, UNEXPECTED};
use tlcrs_check::run::{self, Hooks};
use tlcrs_check::{Failure, Options, Outcome, Spec, Verdict};
use tlcrs_model::{Model, Sources};
use tlcrs_report::behaviours;
use tlcrs_report::json::TestResults;
use tlcrs_report::test::{self as report, TestResult};
use tlcrs_report::{github, html};

use super::batch::{self, Abort};
use super::{flags, outputs, watch};

/// Check every config under some paths, and compare each result with the expected one
#[derive(clap::Args)]
#[command(after_help = "\
A config names its spec and its result in comments, which TLC ignores:

  \\* spec: ../specs/Ledger.tla
  \\* expect: violated:AtMostOnce

By default the spec has the config's name, and the result is `ok`. It may also be `deadlock`.
Each `\\* impossible: bug.itf.json` names a saved trace that must no longer be a behaviour of the spec.

Exit codes: 0 every result is the expected one, 20 not so.")]
pub struct Args {
    /// .cfg files, and folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Fail a config that gives a warning
    #[arg(long)]
    deny_warnings: bool,
    /// Write one self-contained page: every result, with the trace and the explanation of each failure
    #[arg(long, value_name = "FILE", value_parser = flags::destination)]
    html: Option<PathBuf>,
    /// Run again whenever a module or a config is saved
    #[arg(long)]
    watch: bool,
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
    if args.watch {
        return watch::run(&|| {
            let configs =
                args.paths.iter().flat_map(|path| batch::find(std::slice::from_ref(path), "cfg").unwrap_or_default());
            let specs = configs.map(|config| spec_of(args, &config, read_header(&config).unwrap_or_default().spec).1);
            watch::Subject { specs: specs.collect(), paths: args.paths.clone() }
        });
    }
    test_all(args).unwrap_or_else(|abort| args.batch.abort::<TestResults>(abort, "tlcrs test", args.html.as_ref()))
}

fn test_all(args: &Args) -> Result<u8, Abort> {
    args.batch.claim_outputs(args.html.as_ref(), [&args.paths, args.library.class_path()].concat())?;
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
    args.batch.annotate(|| report::annotations(&tests));
    if let Some(path) = &args.html {
        outputs::save(path, &html::test(&tests, &args.batch.in_shard()))?;
    }
    args.batch.write_junit("tlcrs test", code, || tests.iter().map(TestResult::case).collect())?;
    args.batch.write_json(code, || TestResults::new(&tests))?;
    Ok(code)
}

fn check(args: &Args, config: PathBuf, options: &Options) -> TestResult {
    let started = Instant::now();
    let header = read_header(&config);
    let Header { spec, expected, impossible } = header.clone().unwrap_or_default();
    let (spec, sources) = spec_of(args, &config, spec);
    let folder = config.parent().unwrap_or(Path::new(""));
    let model = header.and_then(|_| run::load(&sources));
    outputs::protect_sources(&sources, model.as_ref().ok());
    let traces = Vec::from_iter(impossible.iter().map(|path| folder.join(path)));
    // A conflict fails the whole run later.
    let _ = outputs::protect(&traces);
    let possible = model.iter().flat_map(|model| traces.iter().filter_map(|path| not_impossible(model, path, options)));
    let possible: Vec<_> = possible.collect();
    let outcome = model.map_or_else(Outcome::failed, |model| {
        let (options, explain) = (options.clone(), args.html.is_some() || github::is_listening());
        run::within(options.max_time, move || {
            run::check(&model, &options, &Default::default(), Hooks { explain, ..Hooks::silent() })
        })
        .unwrap_or_else(Outcome::out_of_time)
    });
    let expected = expected.unwrap_or_default();
    let passed = expected.is_met(&outcome.verdict)
        && possible.is_empty()
        && (!args.deny_warnings || outcome.warnings.is_empty());
    TestResult { config, spec, expected, outcome, possible, passed, time: started.elapsed() }
}

/// Why a trace is not known to be impossible, unless it is.
fn not_impossible(model: &Model, path: &Path, options: &Options) -> Option<String> {
    let fit = Saved::open(path, model).map_or_else(Fit::from, |saved| replay(model, &saved, options).fit);
    let problem = match fit {
        Fit::Misfit(_) => return None,
        Fit::Fails(outcome) if !matches!(outcome.verdict, Verdict::Violated(_) | Verdict::Deadlock) => {
            format!("it cannot be replayed: {}", behaviours::finding(&outcome))
        }
        Fit::Fails(outcome) => format!("it is a behaviour of the spec, and {}", behaviours::finding(&outcome)),
        _ => "it is a behaviour of the spec".into(),
    };
    Some(format!("{} should be impossible, but {problem}", path.display()))
}

/// The file of a config's root module, which its header may name, and the two as a spec.
fn spec_of(args: &Args, config: &Path, named: Option<String>) -> (PathBuf, Spec) {
    let folder = config.parent().unwrap_or(Path::new(""));
    let root = named.map_or_else(|| config.with_extension("tla"), |spec| folder.join(spec));
    // A relative path would let a namesake in the working directory stand in for a module.
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let spec = args.library.spec(&absolute(&root)).config_file(absolute(config));
    (root, spec)
}

fn read_header(config: &Path) -> Result<Header, Failure> {
    let failed = |problem: String| Failure::other(format!("{}: {problem}", config.display()));
    let text = Sources::new().read(config).map_err(|error| failed(error.to_string()))?;
    Header::parse(&text).map_err(failed)
}
