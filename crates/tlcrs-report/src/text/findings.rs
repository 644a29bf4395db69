//! The words for violations, errors and warnings.

use tlcrs_check::explanation::Explanation;
use tlcrs_check::failure::{Cause, ErrorKind, Evaluation, Role, Stage};
use tlcrs_check::run::Finding;
use tlcrs_check::{Diagnostic, Failure, Location, Trace, Verdict, Violation, ViolationKind};
use tlcrs_model::{Class, SourceMap};

use super::output::{Code, Output};
use super::{states, wrapped};
use crate::result::unknown_variant;
use crate::{diagnostic, explain};

/// The most calls listed for an evaluation error, as a runaway recursion has thousands.
const MOST_CALLS: usize = 50;

/// How a counterexample is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// TLC's, with every variable of every state.
    Whole,
    /// TLC's, without the variables that a step does not change.
    Differences,
    /// For people: what each step changes, and why that is a failure.
    Explained,
}

/// The evidence for a finding.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    trace: Option<&'a Trace>,
    explanation: &'a Explanation,
    form: Form,
}

fn is_explained(shown: Option<Shown<'_>>) -> bool {
    shown.is_some_and(|shown| shown.form == Form::Explained)
}

/// A message as it stands before its evidence. An explanation brings its own blank line.
fn before<'t>(shown: Option<Shown<'_>>, text: &'t str) -> &'t str {
    if is_explained(shown) { text.trim_end() } else { text }
}

fn evidence(console: &dyn Output, shown: Option<Shown<'_>>) {
    match shown {
        Some(Shown { trace, explanation, form: Form::Explained }) => {
            console.line(&explain::text(trace, explanation, console.has_colour()));
        }
        Some(Shown { trace: Some(trace), form, .. }) => states::trace(console, trace, form == Form::Differences),
        _ => {}
    }
}

/// A violation, a deadlock or an error, with its trace.
pub fn finding(console: &dyn Output, finding: &Finding, form: Form) {
    let (trace, explanation) = (finding.trace.as_ref(), &finding.explanation);
    let is_explained = form == Form::Explained && !explanation.sections.is_empty();
    let shown = (trace.is_some() || is_explained).then_some(Shown { trace, explanation, form });
    match &finding.verdict {
        Verdict::Error(failed) => failure(console, failed, shown),
        Verdict::Violated(violated) => violation(console, violated, finding.stage, shown),
        _ => {
            console.error(Code::Deadlock, "Deadlock reached.");
            evidence(console, shown);
        }
    }
}

/// A warning, with its location.
pub fn warning(console: &dyn Output, warning: &Diagnostic) {
    console.warning(Code::General, &warning.to_string());
    warning.name().into_iter().for_each(|_| console.aside(&advice(warning)));
}

/// A warning that TLC does not give, and so is kept off stdout.
pub fn side_warning(console: &dyn Output, warning: &Diagnostic) {
    // The place follows the sentences, and not the states that some show below those.
    let (sentences, states) = warning.message.split_at(warning.message.find('\n').unwrap_or(warning.message.len()));
    let place = warning.location.as_ref().map_or(String::new(), |location| format!(" ({location})"));
    console.aside(format!("Warning: {sentences}{place}{states}\n{}", advice(warning)).trim_end());
}

/// The lines that follow a warning: its fix, and its name.
fn advice(warning: &Diagnostic) -> String {
    let fix = warning.hint.iter().map(|hint| format!("  Fix: {hint}"));
    let name =
        warning.name().map(|name| format!("  See `tlcrs explain {name}`, or write `\\* allow: {name}` above it."));
    fix.chain(name).collect::<Vec<_>>().join("\n")
}

#[deny(clippy::wildcard_enum_match_arm)]
fn violation(console: &dyn Output, violation: &Violation, stage: Stage, shown: Option<Shown<'_>>) {
    let location = &violation.location;
    let name = name_or_location(&violation.name, location);
    let initially = |code, what: &str| {
        let text = format!("{what} {name} is violated by the initial state:");
        match shown.filter(|shown| shown.form != Form::Explained).and_then(|shown| shown.trace) {
            Some(trace) => console.error(code, &format!("{text}\n{}", states::variables(&trace.states[0], None))),
            None => {
                console.error(code, &text);
                evidence(console, shown);
            }
        }
    };
    let is_false = |code, text: String, what: &str| {
        console.error(code, &text);
        if shown.is_some() {
            return evidence(console, shown);
        }
        let error = Diagnostic::new(format!("this {what} is false"), Some(location.clone()));
        console.stderr(&diagnostic::render(&error));
    };
    let with_trace = |code, text: String| {
        console.error(code, &text);
        evidence(console, shown);
    };
    match violation.kind {
        ViolationKind::Assumption => {
            is_false(Code::AssumptionFalse, format!("Assumption {location} is false."), "assumption");
        }
        ViolationKind::Postcondition => {
            let text = format!("Postcondition {name} at {location} is false.");
            is_false(Code::Postcondition, text, "postcondition");
        }
        ViolationKind::InitialProperty => initially(Code::PropertyViolatedInitially, "Property"),
        ViolationKind::Invariant if stage == Stage::InitialStates => {
            initially(Code::InvariantViolatedInitially, "Invariant");
        }
        ViolationKind::Invariant => {
            with_trace(Code::InvariantViolated, format!("Invariant {name} is violated."));
        }
        ViolationKind::ActionProperty => {
            with_trace(Code::ActionPropertyViolated, format!("Action property {name} is violated."));
        }
        ViolationKind::Liveness => {
            // Old and new versions of TLC word this differently, and scripts look for either.
            let prefix = if console.is_framed() { "" } else { "Error: " };
            let named = temporal_properties(&violation.properties, &name);
            let text = format!("Temporal properties were violated.\n{prefix}{named}\n");
            with_trace(Code::LivenessViolated, before(shown, &text).to_owned());
        }
        _ => unknown_variant(),
    }
}

fn temporal_properties(names: &[String], fallback: &str) -> String {
    match names {
        [] => format!("Temporal property {fallback} was violated."),
        [name] => format!("Temporal property {name} was violated."),
        [first @ .., last] => {
            format!("Temporal properties {} and {last} were violated.", first.join(", "))
        }
    }
}

fn name_or_location(name: &Option<String>, location: &Location) -> String {
    name.clone().unwrap_or_else(|| location.to_string())
}

/// The errors in modules, laid out as editors expect them from SANY. [`failure`] follows, and
/// draws them on stderr, so a terminal is spared these.
pub fn parser_errors(console: &dyn Output, failure: &Failure) {
    if console.shows_both_streams() {
        return;
    }
    let errors = failure.errors();
    match failure.cause {
        Cause::Load(Class::Syntax) => {
            for error in errors {
                console.line(&format!("***Parse Error***\n{error}\n"));
            }
        }
        Cause::Load(Class::Semantic) => {
            console.line(&format!("Semantic errors:\n\n*** Errors: {}\n", errors.len()));
            for error in errors {
                let place = error.location.as_ref().map(Location::to_string);
                let place = place.unwrap_or_else(|| "Unknown location".into());
                console.line(&format!("{place}\n\n{}\n", error.message));
            }
        }
        _ => {}
    }
}

/// TLC's lines on stdout, then each error with its source on stderr.
pub fn failure(console: &dyn Output, failure: &Failure, shown: Option<Shown<'_>>) {
    let errors = failure.errors();
    let each = |code| errors.iter().for_each(|error| console.error(code, &error.to_string()));
    match &failure.cause {
        Cause::Load(Class::Syntax | Class::Semantic) => {
            console.error(Code::ParsingFailed, "Parsing or semantic analysis failed.");
        }
        Cause::Load(Class::ConfigSyntax) => each(Code::ConfigSyntax),
        Cause::Load(_) | Cause::Other => each(Code::General),
        Cause::Evaluation(evaluation) => {
            let for_people = console.is_terminal() || is_explained(shown);
            let (code, text) = evaluation_error(evaluation, &errors[0], for_people);
            console.error(code, before(shown, &text));
            evidence(console, shown);
            if !for_people && !matches!(evaluation.kind, ErrorKind::Unassigned(_) | ErrorKind::Misfit) {
                console.error(Code::NestedExpressions, &nesting(&errors[0]));
            }
        }
    }
    for error in errors {
        console.stderr(&diagnostic::render(error));
    }
}

fn evaluation_error(evaluation: &Evaluation, error: &Diagnostic, for_people: bool) -> (Code, String) {
    let location = &evaluation.location;
    let name = name_or_location(&evaluation.name, location);
    let reason = match &evaluation.kind {
        ErrorKind::Misfit => return (Code::General, error.to_string()),
        ErrorKind::Assert(value) => {
            format!("The first argument of Assert evaluated to FALSE; the second argument was:\n{}", wrapped(value))
        }
        _ => error.message.clone(),
    };
    let failed = |code, what: String| (code, format!("Evaluating {what} failed.\n{reason}"));
    match (evaluation.role, &evaluation.kind) {
        (Role::Assumption, _) => failed(Code::AssumptionError, format!("assumption {location}")),
        (Role::Postcondition, _) => failed(Code::Postcondition, format!("postcondition {name} at {location}")),
        (Role::Invariant, _) => failed(Code::InvariantError, format!("invariant {name}")),
        (Role::ActionProperty, _) => failed(Code::ActionPropertyError, format!("action property {name}")),
        (Role::Next, ErrorKind::Unassigned(variables)) => (Code::IncompleteStep, incomplete(variables)),
        (_, ErrorKind::Assert(_)) => (Code::AssertFailed, reason),
        (Role::Init, _) => failed(Code::InitialStateError, "the initial predicate".into()),
        _ if !for_people => (Code::General, format!("TLC threw an unexpected exception.\n{reason}")),
        (Role::Next, _) => failed(Code::General, "the next-state action".into()),
        (Role::Constraint, _) => failed(Code::General, format!("constraint {name}")),
        (Role::InitialProperty | Role::Liveness, _) => failed(Code::General, format!("property {name}")),
        _ => failed(Code::General, name.clone()),
    }
}

fn incomplete(variables: &[String]) -> String {
    let subject = if variables.len() == 1 { "variable is" } else { "variables are" };
    format!(
        "Successor state is not completely specified by the next-state action. \
         The following {subject} not assigned: {}.\n",
        variables.join(", ")
    )
}

fn nesting(error: &Diagnostic) -> String {
    let mut text = String::from(
        "The error occurred when TLC was evaluating the nested\n\
         expressions at the following positions:\n",
    );
    let calls = error.calls.iter().map(|call| &call.location).take(MOST_CALLS);
    for (index, location) in calls.chain(&error.location).enumerate() {
        let ((line, column), (last_line, last_column)) = (location.start(), location.end());
        let file = location.file().display().to_string();
        text += &format!(
            "{index}. Line {line}, column {column} to line {last_line}, column {last_column} in {}\n",
            location.module().unwrap_or(&file)
        );
    }
    text
}

/// Lists the modules that were read.
pub fn modules(console: &dyn Output, sources: &SourceMap) {
    for text in sources.parsed() {
        console.line(&format!("Parsing file {}", text.path.display()));
    }
    for name in &sources.processed {
        console.line(&format!("Semantic processing of module {name}"));
    }
}
