//! The reports on automatic mutants.

use std::path::Path;

use quick_junit::{TestCase, TestCaseStatus};
use serde_json::{Value, json};

use super::{Args, Exporter};
use crate::cli::batch::{self, Abort, indented};
use crate::cli::html;
use crate::cli::text::plural;
use crate::expectation::{Expectation, UNEXPECTED};
use crate::mutate::auto::{self, Cell, Effect, Fate, Power, Report, Tested};
use crate::mutate::{Goal, Original};
use crate::{Failure, Options};

/// Starts each file of `--write`, which replaces no file that lacks it.
const WRITTEN: &str =
    "# Written by `tlcrs mutate --auto`. Remove this line to keep the file as it is.";

/// Each kind of survivor, with its name in JSON and its heading. The first two need attention.
pub const EFFECTS: [(Effect, &str, &str); 4] = [
    (
        Effect::Adds,
        "adds-behaviour",
        "Survivors with new behaviour, which no property pins down",
    ),
    (
        Effect::Fairness,
        "changes-fairness",
        "Survivors with other fairness, which no property needs",
    ),
    (
        Effect::Removes,
        "removes-behaviour",
        "Survivors that only remove behaviour",
    ),
    (
        Effect::Nothing,
        "same-graph",
        "Survivors that leave the state graph unchanged",
    ),
];

pub fn run(args: &Args, original: &Original, options: &Options) -> Result<u8, Abort> {
    let most = args.max_mutants.map(usize::from);
    let report = args
        .batch
        .run("mutants", |batch| auto::run(original, most, options, batch));
    let code = if report.failed_controls.is_empty() && report.derived > 0 {
        0
    } else {
        UNEXPECTED
    };

    args.batch.say(&format!(
        "{}{}",
        text(original, &report),
        summary(args, &report)
    ));
    args.batch
        .write_json("auto", code, || json(original, &report))?;
    args.batch
        .write_junit(&original.model.root, || cases(&report))?;
    if let Some(path) = &args.html {
        batch::write(path, &html::mutants::auto(original, &report))?;
    }
    if let Some(folder) = &args.export {
        export(original, &report, folder)?;
    }
    if let Some(folder) = &args.write {
        args.batch.say(&write(&report, folder)?);
    }
    Ok(code)
}

/// `Spec.tla:12:5`
pub fn place(original: &Original, tested: &Tested) -> String {
    let span = tested.defect.span;
    let start = original.model.locate(span).start;
    format!(
        "{}:{}:{}",
        original.path(span.file).display(),
        start.line,
        start.column
    )
}

fn headline(original: &Original, tested: &Tested) -> String {
    let defect = &tested.defect;
    let place = place(original, tested);
    format!(
        "#{} {place} {}: {}",
        tested.number, defect.edit.definition, defect.description
    )
}

/// From the least pressing to the most, which a terminal leaves in view.
fn text(original: &Original, report: &Report) -> String {
    let mutants = |title: &str, fate: Fate, detail: &dyn Fn(&Tested) -> String| {
        let entry = |tested| {
            format!(
                "{}\n{}",
                headline(original, tested),
                indented(&detail(tested))
            )
        };
        section(title, report.with_fate(fate).map(entry).collect())
    };
    let killers = |tested: &Tested| {
        let names: Vec<&str> = tested
            .killers(&report.goals)
            .iter()
            .map(|(goal, _)| goal.name())
            .collect();
        format!("by {}", names.join(", "))
    };
    let first_line = |tested: &Tested| tested.detail.lines().next().unwrap_or_default().to_owned();
    let mut text = mutants("Killed", Fate::Killed, &killers);
    text += &mutants(
        "Broken, with an error that is no kill",
        Fate::Broken,
        &first_line,
    );
    text += &mutants("Undecided", Fate::Undecided, &first_line);
    for (effect, _, title) in EFFECTS.into_iter().rev() {
        text += &mutants(title, Fate::Survived(effect), &|tested| {
            tested.defect.edit.diff()
        });
    }
    if !report.mutants.is_empty() {
        text += &format!("{}\n", table(report));
    }
    if report.mutants.len() < report.derived {
        text += "These figures are for a part of the mutants. The rest may fire more.\n\n";
    }
    for (title, lines) in findings(report) {
        text += &section(title, lines.iter().map(|line| indented(line)).collect());
    }
    text
}

fn section(title: &str, entries: Vec<String>) -> String {
    match entries.len() {
        0 => String::new(),
        count => format!("{title} ({count}):\n{}\n", entries.concat()),
    }
}

fn table(report: &Report) -> String {
    let mut rows = vec![
        ["property", "kills", "alone", "most specific"]
            .map(String::from)
            .to_vec(),
    ];
    for power in report.powers() {
        let best = (power.most_specific).map(|best| {
            format!(
                "#{} {}: {}",
                best.number, best.defect.edit.definition, best.defect.description
            )
        });
        let counts = [power.kills, power.alone].map(|count| format!("{count:5}"));
        rows.push(
            [power.goal.name().to_owned()]
                .into_iter()
                .chain(counts)
                .chain(best)
                .collect(),
        );
    }
    batch::table(&rows)
}

/// What the author should know of the properties, under headings.
pub fn findings(report: &Report) -> [(&'static str, Vec<String>); 4] {
    let powers = if report.mutants.is_empty() {
        Vec::new()
    } else {
        report.powers()
    };
    let implied = |power: &Power| match &power.covered_by[..] {
        [] => power.goal.name().to_owned(),
        others => format!(
            "{}, which always fires with {}",
            power.goal.name(),
            others.join(", ")
        ),
    };
    let failed = |(goal, problem): &(Goal, String)| format!("{}: {problem}", goal.name());
    [
        (
            "Not mutated, since a property or a constraint uses them too",
            report.shared.clone(),
        ),
        (
            "Properties that never fire alone, and may be implied by others",
            powers
                .iter()
                .filter(|power| power.never_fires_alone())
                .map(implied)
                .collect(),
        ),
        (
            "Properties that no mutant fires, and may be vacuous",
            powers
                .iter()
                .filter(|power| power.never_fires())
                .map(implied)
                .collect(),
        ),
        (
            "Control failed, so these kill nothing",
            report.failed_controls.iter().map(failed).collect(),
        ),
    ]
}

/// `10 of 12 properties fire`
pub fn firing(report: &Report) -> String {
    let is_property = |goal: &Goal| *goal != Goal::Deadlock;
    let fired = report
        .powers()
        .iter()
        .filter(|power| is_property(power.goal) && power.kills > 0)
        .count();
    let goals = report
        .goals
        .iter()
        .chain(report.failed_controls.iter().map(|(goal, _)| goal));
    format!(
        "{fired} of {} properties fire",
        goals.filter(|goal| is_property(goal)).count()
    )
}

/// How many mutants met each fate.
pub fn totals(report: &Report) -> [(usize, &'static str); 4] {
    [
        Fate::Killed,
        Fate::Survived(Effect::Adds),
        Fate::Broken,
        Fate::Undecided,
    ]
    .map(Fate::name)
    .map(|name| {
        (
            report
                .mutants
                .iter()
                .filter(|tested| tested.fate.name() == name)
                .count(),
            name,
        )
    })
}

fn summary(args: &Args, report: &Report) -> String {
    if report.derived == 0 {
        let reason = match (report.goals.is_empty(), report.failed_controls.is_empty()) {
            (true, true) => "the config checks nothing",
            (true, false) => "the unchanged spec must pass first",
            (false, _) => "the behaviour has no text to mutate that the properties do not use too",
        };
        return format!("No mutant was run: {reason}.");
    }
    let all = plural(report.derived as u64, "mutant");
    let run = match report.mutants.len() {
        count if count == report.derived => all,
        count => format!("{count} of {all}"),
    };
    let totals = totals(report)
        .map(|(count, name)| format!("{count} {name}"))
        .join(", ");
    format!(
        "{run}{}: {totals}. {}.",
        args.batch.in_shard(),
        firing(report)
    )
}

fn json(original: &Original, report: &Report) -> Value {
    let powers = report.powers();
    let names = |test: fn(&Power) -> bool| -> Vec<&str> {
        powers
            .iter()
            .filter(|power| test(power))
            .map(|power| power.goal.name())
            .collect()
    };
    let property = |power: &Power| {
        json!({
            "name": power.goal.name(),
            "kills": power.kills,
            "alone": power.alone,
            "always_with": power.covered_by,
            "most_specific": power.most_specific.map(|tested| tested.number),
        })
    };
    let failed =
        |(goal, problem): &(Goal, String)| json!({"property": goal.name(), "detail": problem});
    json!({
        "control_states": report.control.map(|counts| counts.distinct),
        "failed_controls": report.failed_controls.iter().map(failed).collect::<Vec<_>>(),
        "derived": report.derived,
        "not_mutated": report.shared,
        "properties": powers.iter().map(property).collect::<Vec<_>>(),
        "never_fire": names(|power| power.never_fires()),
        "never_fire_alone": names(|power| power.never_fires_alone()),
        "mutants": report.mutants.iter().map(|tested| mutant_json(original, report, tested)).collect::<Vec<_>>(),
    })
}

fn mutant_json(original: &Original, report: &Report, tested: &Tested) -> Value {
    let defect = &tested.defect;
    let start = original.model.locate(defect.span).start;
    let effect = EFFECTS
        .iter()
        .find(|(effect, ..)| tested.fate == Fate::Survived(*effect));
    let killer =
        |(goal, length): (&Goal, usize)| json!({"property": goal.name(), "trace_length": length});
    let cells = report.goals.iter().zip(&tested.cells);
    let unknown = cells.filter(|(_, cell)| matches!(cell, Cell::Error | Cell::Undecided));
    json!({
        "number": tested.number,
        "operator": defect.operator,
        "description": defect.description,
        "definition": defect.edit.definition,
        "file": original.path(defect.span.file).display().to_string(),
        "line": start.line,
        "column": start.column,
        "diff": defect.edit.diff(),
        "outcome": tested.fate.name(),
        "effect": effect.map(|(_, name, _)| name),
        "detail": Some(&tested.detail).filter(|detail| !detail.is_empty()),
        "killed_by": tested.killers(&report.goals).into_iter().map(killer).collect::<Vec<_>>(),
        "unknown_for": unknown.map(|(goal, _)| goal.name()).collect::<Vec<_>>(),
    })
}

/// A case for each goal. One that never fires is only suspect, so it is skipped and not failed.
fn cases(report: &Report) -> Vec<TestCase> {
    let fired = report.powers().into_iter().map(|power| {
        let mut status = TestCaseStatus::success();
        if power.kills == 0 {
            status = TestCaseStatus::skipped();
            status.set_message("no mutant fires it");
        }
        TestCase::new(power.goal.name(), status)
    });
    let failed = (report.failed_controls.iter()).map(|(goal, problem)| {
        TestCase::new(goal.name(), batch::failure("control failed", problem))
    });
    fired.chain(failed).collect()
}

/// Only a mutant with a verdict is exported: with its first killer alone, or with every goal.
fn export(original: &Original, report: &Report, folder: &Path) -> Result<(), Failure> {
    let mut exporter = Exporter::new(original, folder);
    for tested in &report.mutants {
        let (goals, expected) = match (tested.killers(&report.goals).first(), tested.fate) {
            (Some((goal, _)), _) => (std::slice::from_ref(*goal), goal.reached()),
            (None, Fate::Survived(_)) => (&report.goals[..], Expectation::Ok),
            (None, _) => continue,
        };
        if let Some(mutant) = tested.mutant(original) {
            exporter.export(&format!("{:04}", tested.number), &mutant, goals, &expected)?;
        }
    }
    Ok(())
}

/// Saves each property's most specific killer, and says what was done.
fn write(report: &Report, folder: &Path) -> Result<String, Failure> {
    let (mut notes, mut written) = (String::new(), 0);
    for power in report
        .powers()
        .iter()
        .filter(|power| *power.goal != Goal::Deadlock)
    {
        let Some(tested) = power.most_specific else {
            continue;
        };
        let name = power
            .goal
            .name()
            .replace(|c: char| !c.is_alphanumeric(), "_");
        let path = folder.join(format!("{name}.mutation"));
        if std::fs::read(&path).is_ok_and(|old| !old.starts_with(WRITTEN.as_bytes())) {
            notes += &format!("Kept {}, which is yours.\n", path.display());
        } else {
            batch::write(
                &path,
                &format!("{WRITTEN}\n{}", tested.mutation(power.goal)),
            )?;
            written += 1;
        }
    }
    Ok(format!(
        "{notes}Wrote {} to {}.",
        plural(written, "mutation"),
        folder.display()
    ))
}
