//! `tlcrs validate`

use std::path::{Path, PathBuf};

use tlcrs_check::behaviours::{Fit, Log, Reading, Validated, Validation};
use tlcrs_check::{Failure, Options, Verdict};
use tlcrs_report::text::{self, Form, Output};
use tlcrs_report::{behaviours, explain};
use walkdir::WalkDir;

use super::console::Console;
use super::{flags, replay};

/// The files of a folder that are logs.
const EXTENSIONS: [&str; 4] = ["ndjson", "jsonl", "json", "log"];

/// Is a log of the real system a behaviour of the spec?
#[derive(clap::Args)]
#[command(after_help = "\
A log has one step on each line, as in

  {\"action\": \"Deposit\", \"args\": [\"r1\"], \"state\": {\"balance\": 5}}

Each key is optional, and what is left out is searched for. Other keys are ignored.

Exit codes: 0 every log fits, 12 one fits only by violating an invariant, 13 only by violating an action property, \
20 one does not fit, 30 incomplete, 75 and 76 evaluation error, 255 one is damaged or empty. The highest counts.")]
pub struct Args {
    /// The root module, with or without .tla
    spec: PathBuf,
    /// A log, `-` for stdin, or a folder of .ndjson, .jsonl, .json and .log files; it can be repeated
    #[arg(long, value_name = "PATH", required = true)]
    log: Vec<PathBuf>,
    /// Pass each line through this operator, which gives [action |-> ..., args |-> ..., state |-> ...] or FALSE
    #[arg(long, value_name = "OPERATOR")]
    map: Option<String>,
    /// Let these actions happen without a line
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    silent: Vec<String>,
    /// The most silent steps in a row
    #[arg(long, value_name = "N", default_value_t = Reading::default().max_silent)]
    max_silent: u32,
    /// Check this expression as one more invariant
    #[arg(long, value_name = "EXPR")]
    inv: Vec<String>,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    search: flags::Search,
    #[command(flatten)]
    evaluation: flags::Evaluation,
}

pub fn run(args: &Args) -> u8 {
    validate_all(args).unwrap_or_else(|failure| Console::default().complain(&failure))
}

fn validate_all(args: &Args) -> Result<u8, Failure> {
    let (mut spec, mut options, mut reading) = (args.model.spec(&args.spec), Options::default(), Reading::default());
    spec.extras.invariants = args.inv.clone();
    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    (reading.map, reading.max_silent) = (args.map.clone(), args.max_silent);
    reading.silent = args.silent.iter().map(|name| name.trim().to_owned()).collect();
    let validation = Validation::new(&spec, &reading, &options)?;

    let (console, mut paths) = (Console::default(), Vec::new());
    for path in &args.log {
        paths.extend(logs_at(path, &console)?);
    }
    let open =
        |path: &PathBuf| if path == Path::new("-") { Ok(Log::new("stdin", std::io::stdin())) } else { Log::open(path) };
    let (mut names, mut worst, mut fitting, mut never) = (paths.iter(), 0, 0, None::<Vec<String>>);
    let ran = validation.run(paths.iter().map(open), |validated| {
        let name = names.next().expect("each log has a result");
        tell(&console, &if name == Path::new("-") { "stdin".into() } else { name.display().to_string() }, &validated);
        (worst, fitting) = (worst.max(validated.fit.exit_code()), fitting + usize::from(validated.fit.is_ok()));
        never
            .get_or_insert_with(|| validated.unexercised.clone())
            .retain(|action| validated.unexercised.contains(action));
    });
    if let Err(outcome) = ran {
        if let Verdict::Error(failure) = outcome.verdict {
            return Err(failure);
        }
        replay::finding(&console, &outcome, Form::Explained);
        return Ok(outcome.exit_code());
    }
    if paths.len() > 1 {
        console.line(&format!("{fitting} of {} logs fit.", paths.len()));
    }
    match never.unwrap_or_default() {
        _ if paths.len() == 1 && worst > 0 => {}
        never if never.is_empty() => console.line("Every action was exercised."),
        never => console.line(&format!("Actions never exercised: {}", never.join(", "))),
    }
    Ok(worst)
}

/// A file, or the logs under a folder in the order of their names. Hidden files are passed over.
fn logs_at(path: &Path, console: &Console) -> Result<Vec<PathBuf>, Failure> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let entries: Vec<_> = entries.collect::<Result<_, _>>().map_err(|error| Failure::other(error.to_string()))?;
    let files = entries.into_iter().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path);
    let is_log =
        |path: &PathBuf| path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)));
    let (logs, others): (Vec<_>, Vec<_>) = files.partition(is_log);
    let kinds = format!("a log's name ends in .{}", EXTENSIONS.join(", ."));
    if logs.is_empty() {
        return Err(Failure::other(format!("there is no log in {}; {kinds}", path.display())));
    }
    if let Some(first) = others.first() {
        let count = text::plural(others.len() as u64, "file");
        console.caution(&format!("passing over {count}, such as {}; {kinds}", first.display()));
    }
    Ok(logs)
}

fn tell(console: &Console, name: &str, validated: &Validated) {
    let noun = if validated.counts_states { "state" } else { "line" };
    let place = |position| if validated.counts_states { name.to_owned() } else { format!("{name}:{position}") };
    let explained = |explanation| console.line(&explain::text(None, explanation, console.has_colour()));
    match &validated.fit {
        Fit::Misfit(misfit) => {
            let position = misfit.position;
            console.line(&format!("{}: no behaviour explains {noun} {position}: {}", place(position), misfit.reason));
            explained(&misfit.explanation);
        }
        Fit::Fails(outcome) => {
            let finding = behaviours::finding(outcome);
            match (&outcome.verdict, validated.line) {
                (Verdict::Error(failure), _) if finding.starts_with(name) => {
                    console.stderr(&format!("error: {failure}"))
                }
                (Verdict::Violated(_), Some(line)) => {
                    console
                        .line(&format!("{}: the log fits only by a violation: at line {line}, {finding}", place(line)));
                }
                (Verdict::Violated(_), None) => {
                    console.line(&format!("{name}: it fits only by a violation: {finding}"))
                }
                (_, Some(line)) => {
                    console.stderr(&format!("error: {}: line {line} cannot be followed: {finding}", place(line)))
                }
                (_, None) => console.stderr(&format!("error: {name}: {finding}")),
            }
            if !outcome.explanation.sections.is_empty() {
                explained(&outcome.explanation);
            }
        }
        _ => console.line(&format!("{name}: fits, {}", text::plural(validated.lines, noun))),
    }
    validated.warnings.iter().for_each(|warning| console.caution(&format!("{name}: {warning}")));
}
