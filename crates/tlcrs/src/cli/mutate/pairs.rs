//! The reports on mutation pairs.

use std::path::PathBuf;

use quick_junit::{TestCase, TestCaseStatus};
use serde_json::{Value, json};

use super::{Args, Exporter};
use crate::cli::batch::Abort;
use crate::cli::outputs;
use tlcrs_check::expectation::UNEXPECTED;
use tlcrs_check::mutate::Original;
use tlcrs_check::mutate::pairs::{self, Pair, Report, Status};
use tlcrs_check::{Cycle, Options, Trace};
use tlcrs_report::html;
use tlcrs_report::mutation::words::diff;
use tlcrs_report::text::indented;
use tlcrs_report::text::{self, plural};

const FAILURES: [Status; 5] =
    [Status::Survived, Status::ControlFailed, Status::Stale, Status::Broken, Status::Undecided];

pub fn run(args: &Args, original: &Original, files: &[PathBuf], options: &Options) -> Result<u8, Abort> {
    let report = args.batch.run("mutants", |batch| pairs::run(original, files, options, batch));
    outputs::conflict()?;
    let passed = !files.is_empty()
        && count(&report, Status::Killed) == report.pairs.len()
        && (args.allow_unpaired || report.unpaired.is_empty());
    let code = if passed { 0 } else { UNEXPECTED };

    let summary = match files.is_empty() {
        true => "There is no .mutation file under the paths given".into(),
        false => summary(args, &report),
    };
    args.batch.say(&format!("{}{}\n{summary}.", table(&report), details(args, &report)));
    if let Some(path) = &args.html {
        outputs::save(path, &html::mutants::pairs(original, &report, &summary, passed))?;
    }
    if let Some(folder) = &args.export {
        let mut exporter = Exporter::new(original, folder);
        for pair in &report.pairs {
            if let Some((goal, mutant)) = &pair.mutant {
                exporter.export(&pair.name(), mutant, std::slice::from_ref(goal), &goal.reached())?;
            }
        }
    }
    args.batch.write_junit(&original.model.root, code, || cases(args, &report))?;
    args.batch.write_json("pairs", code, || json(&report))?;
    Ok(code)
}

fn count(report: &Report, status: Status) -> usize {
    report.pairs.iter().filter(|pair| pair.status == status).count()
}

/// `10 of 12 killed, 1 survived, 1 stale`
fn summary(args: &Args, report: &Report) -> String {
    let killed = count(report, Status::Killed);
    let mut parts = vec![format!("{killed} of {} killed{}", report.pairs.len(), args.batch.in_shard())];
    let others = FAILURES.map(|status| (count(report, status), status.name()));
    let others = others.into_iter().chain([(report.unpaired.len(), "unpaired")]);
    parts.extend(others.filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")));
    parts.join(", ")
}

/// `3 states`, or `3 states, then stuttering`
fn length(trace: &Trace) -> String {
    let end = match trace.cycle.as_ref().map(Cycle::back) {
        None => "",
        Some(None) => ", then stuttering",
        Some(Some(_)) => ", with a cycle",
    };
    format!("{}{end}", plural(trace.states.len() as u64, "state"))
}

fn table(report: &Report) -> String {
    let mut rows = vec![["outcome", "property", "mutation", "trace"].map(String::from).to_vec()];
    for pair in &report.pairs {
        let trace = pair.trace.as_ref().map(length).unwrap_or_default();
        rows.push(vec![pair.status.name().into(), pair.mutation.property.clone(), pair.name(), trace]);
    }
    rows.extend(report.unpaired.iter().map(|name| vec!["unpaired".into(), name.clone()]));
    text::table(&rows)
}

fn details(args: &Args, report: &Report) -> String {
    let shown = (report.pairs.iter()).filter(|pair| args.traces || pair.status != Status::Killed);
    let each = |pair: &Pair| {
        let body = indented(&explanation(pair, args.traces));
        format!("\n{}: {}\n{body}", pair.status.name(), pair.file.display())
    };
    shown.map(each).collect()
}

fn explanation(pair: &Pair, with_trace: bool) -> String {
    let mut parts = vec![pair.detail.clone()];
    if matches!(pair.status, Status::Killed | Status::Survived | Status::Undecided) {
        parts.extend((!pair.mutation.why.is_empty()).then(|| format!("why: {}", pair.mutation.why)));
        parts.push(diff(pair));
    }
    parts.extend(pair.trace.as_ref().filter(|_| with_trace).map(text::changes));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn json(report: &Report) -> Value {
    let pair = |pair: &Pair| {
        json!({
            "file": pair.file.display().to_string(),
            "property": Some(&pair.mutation.property).filter(|name| !name.is_empty()),
            "why": pair.mutation.why,
            "outcome": pair.status.name(),
            "detail": Some(&pair.detail).filter(|detail| !detail.is_empty()),
            "trace_length": pair.trace.as_ref().map(|trace| trace.states.len()),
        })
    };
    json!({
        "killed": count(report, Status::Killed),
        "total": report.pairs.len(),
        "pairs": report.pairs.iter().map(pair).collect::<Vec<_>>(),
        "unpaired": report.unpaired,
    })
}

fn cases(args: &Args, report: &Report) -> Vec<TestCase> {
    let paired = report.pairs.iter().map(|pair| {
        let status = match pair.status {
            Status::Killed => TestCaseStatus::success(),
            other => tlcrs_report::junit::failure(other.name(), &explanation(pair, true)),
        };
        let mut case = TestCase::new(pair.name(), status);
        case.set_classname(&pair.mutation.property).set_time(pair.time);
        case
    });
    let unpaired = report.unpaired.iter().map(|name| {
        let status = match args.allow_unpaired {
            true => TestCaseStatus::skipped(),
            false => tlcrs_report::junit::failure("unpaired", "no mutation names this property"),
        };
        let mut case = TestCase::new("unpaired", status);
        case.set_classname(name);
        case
    });
    paired.chain(unpaired).collect()
}
