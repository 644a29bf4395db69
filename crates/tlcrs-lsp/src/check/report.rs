//! The outcome of a check, as an editor shows it.

use tlcrs_check::expectation::Header;
use tlcrs_check::failure::{Cause, ErrorKind};
use tlcrs_check::{Failure, Limit, Outcome, Trace, Verdict};
use tlcrs_model::{Model, SourceKind};
use tlcrs_report::text::plural;
use tlcrs_report::{CheckResult, explain};

use super::actions;
use super::job::{Job, Report, Status};
use crate::place::Place;
use crate::problem::{Problem, Severity, file_name, users};

/// The most steps of a trace that are linked, and the most lines of it that are shown. The last are kept.
const MOST_STEPS: usize = 100;
const MOST_LINES: usize = 200;

pub fn new(job: &Job, model: Option<&Model>, outcome: &Outcome) -> Report {
    let result = CheckResult { spec: &job.model.spec, config: &job.model.config, outcome, time: job.budget };
    let states = plural(outcome.counts.distinct, "state");
    let so_far = if outcome.counts.distinct > 0 { format!(", after {states}") } else { String::new() };
    let (status, summary) = match &outcome.verdict {
        Verdict::Ok => (Status::Passed, format!("No error in all {states}")),
        Verdict::Violated(_) | Verdict::Deadlock => (Status::Failed, result.headline()),
        Verdict::Error(_) => (Status::Error, result.headline()),
        Verdict::Incomplete(Limit::Time) => {
            (Status::Incomplete, format!("The check is incomplete: its budget of {:?} ran out{so_far}", job.budget))
        }
        _ => (Status::Incomplete, result.headline() + &so_far),
    };
    let mut problems = match (&outcome.verdict, status) {
        (_, Status::Passed) => Vec::new(),
        (Verdict::Error(failure), _) => errors(job, outcome, failure),
        (_, Status::Failed) => vec![violation(job, &result)],
        _ => vec![incomplete(job, &summary)],
    };
    problems.extend(unexpected(job, outcome).filter(|_| status == Status::Passed));
    problems.extend(outcome.warnings.iter().map(|warning| Problem::of(warning, Severity::Warning, &job.heading)));
    let actions = model.map_or(Vec::new(), |model| actions::of(model, &outcome.activity));
    if status == Status::Passed {
        problems.extend(actions.iter().flat_map(|action| action.dimmed(&file_name(&job.model.config))));
    }
    let counts = actions.iter().map(|action| action.count(status == Status::Passed)).collect();
    let modules = model.into_iter().flat_map(|model| model.sources.parsed()).filter(|it| it.kind == SourceKind::Module);
    Report {
        status,
        summary: format!("{summary} ({})", file_name(&job.model.config)),
        distinct_states: outcome.counts.distinct,
        problems,
        counts,
        reads: modules.map(|module| module.path.clone()).collect(),
    }
}

fn incomplete(job: &Job, summary: &str) -> Problem {
    let (spec, config) = (file_name(&job.model.spec), job.model.config.display());
    let problem =
        Problem::new(job.heading.clone(), Severity::Information, format!("{summary}. The rest is unchecked."));
    Problem {
        hint: Some(format!("to check it all, run `tlcrs {spec} -config {config}`")),
        ..problem.with_code("incomplete")
    }
}

fn expectation(job: &Job) -> Option<tlcrs_check::expectation::Expectation> {
    Header::parse(&job.spec().sources.read(&job.model.config).ok()?).ok()?.expected
}

/// A pass where the config says `\* expect: violated:Name`.
fn unexpected(job: &Job, outcome: &Outcome) -> Option<Problem> {
    let expected = expectation(job).filter(|expected| !expected.is_met(&outcome.verdict))?;
    let message = format!("{}: {}", file_name(&job.model.config), expected.mismatch(&outcome.verdict));
    Some(Problem::new(job.heading.clone(), Severity::Warning, message))
}

fn violation(job: &Job, result: &CheckResult<'_>) -> Problem {
    let outcome = result.outcome;
    let is_expected = expectation(job).is_some_and(|expected| expected.is_met(&outcome.verdict));
    let config = file_name(&job.model.config);
    let (severity, message) = match is_expected {
        true => (Severity::Information, format!("{}, as {config} expects", result.headline())),
        false => (Severity::Error, format!("{} ({config})", result.headline())),
    };
    let whole = || match &outcome.verdict {
        Verdict::Violated(violation) => users(&violation.location),
        _ => None,
    };
    let place = result.place().as_ref().and_then(users).or_else(whole).unwrap_or_else(|| job.heading.clone());
    let code = if matches!(outcome.verdict, Verdict::Deadlock) { "deadlock" } else { "violation" };
    with_trace(job, Problem::new(place, severity, message).with_code(code), outcome)
}

fn errors(job: &Job, outcome: &Outcome, failure: &Failure) -> Vec<Problem> {
    let problems = failure.errors().iter().map(|error| Problem::of(error, Severity::Error, &job.heading));
    let Cause::Evaluation(evaluation) = &failure.cause else {
        return problems.collect();
    };
    let evaluated = |mut problem: Problem| {
        if matches!(evaluation.kind, ErrorKind::Unsupported) && problem.message.contains("--allow-") {
            problem.severity = Severity::Information;
            problem.message =
                format!("Not checked: a check on save writes no file and runs no program. {}", problem.message);
            return problem.with_code("incomplete");
        }
        with_trace(job, problem.with_code("evaluation"), outcome)
    };
    problems.map(evaluated).collect()
}

/// Puts the trace and the reasons under the message, and links each step to its action.
fn with_trace(job: &Job, mut problem: Problem, outcome: &Outcome) -> Problem {
    let mut text = explain::text(outcome.trace.as_ref(), &outcome.explanation, false);
    // The places in it are read in a narrow window.
    if let Some(folder) = job.model.spec.parent().filter(|folder| folder.parent().is_some()) {
        text = text.replace(&format!("  {}", folder.join("").display()), "  ");
    }
    let lines: Vec<&str> = text.trim().lines().collect();
    let left_out = lines.len().saturating_sub(MOST_LINES);
    if left_out > 0 {
        problem.message += &format!("\n\n({left_out} lines are left out)");
    }
    if !lines.is_empty() {
        problem.message += &format!("\n\n{}", lines[left_out..].join("\n"));
    }
    problem.related.extend(outcome.trace.iter().flat_map(|trace| steps(trace, outcome, &problem.place)));
    problem
}

fn steps(trace: &Trace, outcome: &Outcome, fallback: &Place) -> Vec<(Place, String)> {
    let initial = outcome.activity.init.as_ref().map(|init| &init.definition);
    let step = |index: usize| {
        let action = trace.states[index].action.as_ref().map(|action| &action.innermost);
        let source = action.map(|action| action.step.as_ref().map_or(&action.source, |step| &step.label.location));
        let place = source.or(initial).and_then(users).unwrap_or_else(|| fallback.clone());
        (place, format!("State {}: {}", index + 1, explain::step_in_one_line(trace, index)))
    };
    (trace.states.len().saturating_sub(MOST_STEPS)..trace.states.len()).map(step).collect()
}
