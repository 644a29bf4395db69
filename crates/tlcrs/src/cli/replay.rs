//! `tlcrs replay`, which `-loadTrace` stands for too.

use std::path::PathBuf;
use std::time::Instant;

use tlcrs_check::behaviours::{self, Fit, Replayed, Saved};
use tlcrs_check::expectation::UNEXPECTED;
use tlcrs_check::failure::Stage;
use tlcrs_check::run::Finding;
use tlcrs_check::{Failure, Options, Outcome, Spec, Trace, Verdict};
use tlcrs_model::Model;
use tlcrs_report::explain;
use tlcrs_report::text::{self, Code, Form, Output};

use super::console::{self, Console};
use super::reports::{self, Reports};
use super::{dump, flags, outputs};

/// Follow a saved trace through a spec: is it still possible, and does it still violate anything?
#[derive(clap::Args)]
#[command(after_help = "\
The trace is ITF (from --itf, `tlcrs traces`, Apalache or Quint), a report of --json, the file of \
`-dumpTrace json` or `tlc` (TLC's too), or a log.

Exit codes: that of the violation if there still is one (11 deadlock, 12 invariant, 13 property, ...), \
0 the trace is possible and violates nothing, 20 it is no longer possible, 255 it cannot be read.")]
pub struct Args {
    /// The saved trace
    trace: PathBuf,
    /// The root module, with or without .tla
    spec: PathBuf,
    /// Show this expression's value with each state; one with primes is about the step to it
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    show: Vec<String>,
    /// Check this expression as one more invariant
    #[arg(long, value_name = "EXPR")]
    inv: Vec<String>,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    search: flags::Search,
    #[command(flatten)]
    evaluation: flags::Evaluation,
    #[command(flatten)]
    style: console::Style,
    /// Show what each step changes, and why it fails [default: on a terminal]
    #[arg(long, conflicts_with = "tool", overrides_with = "no_explain")]
    explain: bool,
    /// Print the trace in TLC's form, on a terminal too
    #[arg(long)]
    no_explain: bool,
    /// Leave unchanged variables out of the trace
    #[arg(long)]
    difftrace: bool,
    #[command(flatten)]
    dumps: dump::Args,
    #[command(flatten)]
    reports: reports::Args,
}

pub fn run(args: &Args) -> u8 {
    let (started, mut spec) = (Instant::now(), args.model.spec(&args.spec));
    spec.extras.invariants = args.inv.clone();
    let console = Console::new(&args.style).diverted(args.reports.takes_stdout());
    if let Some(problem) =
        args.dumps.validate().err().or(args.dumps.needs_search().then(|| "-dump and -userFile need a search".into()))
    {
        console.stderr(&format!("error: {problem}"));
        return flags::BAD_USAGE;
    }
    let form = match args.explain || (console.is_terminal() && !args.no_explain) {
        true => Form::Explained,
        false if args.difftrace => Form::Differences,
        false => Form::Whole,
    };
    let outcome = replay(args, &spec).and_then(|(replayed, model)| {
        let said = |text: Result<String, String>| text.map_or_else(|it| console.caution(&it), |it| console.line(&it));
        let outcome = tell(args, &console, form, replayed);
        outcome.trace.iter().try_for_each(|trace| args.dumps.write_trace(trace, &model, said)).map(|()| outcome)
    });
    let outcome = outcome.unwrap_or_else(|failure| {
        text::failure(&console, &failure, None);
        Outcome::failed(failure)
    });
    let unwritten = Reports::new(&args.reports, &spec).write(&console, &outcome, None, started.elapsed());
    unwritten
        .inspect(|failed| console.error(Code::General, &tlcrs_report::behaviours::finding(failed)))
        .unwrap_or(outcome)
        .exit_code()
}

fn replay(args: &Args, spec: &Spec) -> Result<(Replayed, Model), Failure> {
    let inputs =
        spec.files().into_iter().chain([args.trace.clone()]).chain(args.model.library.class_path().iter().cloned());
    outputs::claim(args.reports.claims().chain(args.dumps.claims()).collect(), inputs)?;
    let mut options = Options::default();
    options.file_guard = outputs::guard();
    args.search.apply(&mut options);
    args.evaluation.apply(&mut options);
    let model = behaviours::load(spec, &args.show);
    let cleared = outputs::clear(outputs::protect_sources(spec, model.as_ref().ok()), model.is_ok());
    let model = model.and_then(|model| cleared.map(|()| model))?;
    Ok((behaviours::replay(&model, &Saved::open(&args.trace, &model)?, &options), model))
}

/// Prints the result, and gives it as the outcome that reports are made of.
fn tell(args: &Args, console: &Console, form: Form, Replayed { fit, trace, warnings }: Replayed) -> Outcome {
    warnings.iter().for_each(|warning| console.caution(warning));
    let show = |trace: &Trace| match form {
        Form::Explained => console.line(&explain::text(Some(trace), &Default::default(), console.has_colour())),
        _ => text::states(console, trace, form == Form::Differences),
    };
    let mut outcome = match fit {
        Fit::Fails(outcome) if matches!(outcome.verdict, Verdict::Incomplete(_)) => {
            console.line(&format!("The replay is incomplete: {}.", tlcrs_report::behaviours::finding(&outcome)));
            *outcome
        }
        Fit::Fails(outcome) => {
            finding(console, &outcome, form);
            *outcome
        }
        Fit::Misfit(misfit) => {
            trace.iter().for_each(show);
            let step = match misfit.position {
                1 => "State 1".to_owned(),
                number => format!("Step {}, to state {number},", number - 1),
            };
            let text = format!("The trace is no longer possible. {step} does not fit: {}.", misfit.reason);
            console.error(Code::General, &text);
            console.line(&explain::text(None, &misfit.explanation, console.has_colour()));
            let mut outcome = Outcome::failed(Failure::other(text));
            (outcome.exit_code_override, outcome.trace) = (Some(UNEXPECTED), trace.clone());
            outcome
        }
        _ => {
            trace.iter().for_each(show);
            let states = text::plural(trace.as_ref().map_or(0, |trace| trace.states.len() as u64), "state");
            console.info(Code::General, &format!("The trace of {states} is possible, and violates nothing."));
            let mut outcome = Outcome::new(Verdict::Sampled);
            outcome.trace = trace.clone();
            outcome
        }
    };
    if let Some(trace) = trace.as_ref().filter(|_| !args.show.is_empty() && form == Form::Explained) {
        console.line(&columns(trace, &args.show));
    }
    outcome.counts.distinct = trace.map_or(0, |trace| trace.states.len() as u64);
    outcome
}

/// A violation, a deadlock or an error, as a check would print it.
pub fn finding(console: &Console, outcome: &Outcome, form: Form) {
    let is_initial = outcome.trace.as_ref().is_some_and(|trace| trace.states.len() == 1);
    let Outcome { verdict, trace, explanation, .. } = outcome.clone();
    let stage = if is_initial { Stage::InitialStates } else { Stage::Search };
    text::findings::finding(console, &Finding { verdict, trace, stage, explanation }, form);
}

/// A row for each state, since a trace that shows only changes would leave most values out.
fn columns(trace: &Trace, expressions: &[String]) -> String {
    let head = ["State", "Action"].map(str::to_owned).into_iter().chain(expressions.iter().cloned());
    let row = |(state, number): (&tlcrs_check::State, u32)| {
        let action = state.action.as_ref().map(|action| action.innermost.call.clone()).unwrap_or_default();
        let shown = &state.variables[state.variables.len() - expressions.len()..];
        let values = shown.iter().map(|(_, value)| value.as_ref().map_or("-".into(), ToString::to_string));
        Vec::from_iter([number.to_string(), action].into_iter().chain(values))
    };
    text::table(&Vec::from_iter([head.collect()].into_iter().chain(trace.states.iter().zip(1..).map(row))))
}
