//! What the text and the page both say in the same words.

use tlcrs_check::mutate::auto::{Effect, KillStats, MutantResult, MutantStatus, Report};
use tlcrs_check::mutate::pairs::Pair;
use tlcrs_check::mutate::{Edit, Goal, Original};

/// Each kind of survivor, with its heading. The first two need attention.
pub const EFFECTS: [(Effect, &str); 4] = [
    (Effect::Adds, "Survivors with new behaviour, which no property pins down"),
    (Effect::Fairness, "Survivors with other fairness, which no property needs"),
    (Effect::Removes, "Survivors that only remove behaviour"),
    (Effect::Nothing, "Survivors that leave the state graph unchanged"),
];

/// `Spec.tla:12:5`
pub fn place(original: &Original, tested: &MutantResult) -> String {
    let span = tested.defect.span;
    let start = original.model.locate(span).start;
    format!("{}:{}:{}", original.path(span.file).display(), start.line, start.column)
}

/// What the author should know of the properties, under headings.
pub fn findings(report: &Report) -> [(&'static str, Vec<String>); 4] {
    let kill_stats = if report.mutants.is_empty() { Vec::new() } else { report.kill_stats() };
    let implied = |stats: &KillStats| match &stats.covered_by[..] {
        [] => stats.goal.name().to_owned(),
        others => format!("{}, which always fires with {}", stats.goal.name(), others.join(", ")),
    };
    let failed = |(goal, problem): &(Goal, String)| format!("{}: {problem}", goal.name());
    [
        ("Not mutated, since a property or a constraint uses them too", report.shared.clone()),
        (
            "Properties that never fire alone, and may be implied by others",
            kill_stats.iter().filter(|stats| stats.never_fires_alone()).map(implied).collect(),
        ),
        (
            "Properties that no mutant fires, and may be vacuous",
            kill_stats.iter().filter(|stats| stats.never_fires()).map(implied).collect(),
        ),
        ("Control failed, so these kill nothing", report.failed_controls.iter().map(failed).collect()),
    ]
}

/// `10 of 12 properties fire`
pub fn firing(report: &Report) -> String {
    let is_property = |goal: &Goal| *goal != Goal::Deadlock;
    let fired = report.kill_stats().iter().filter(|stats| is_property(stats.goal) && stats.kills > 0).count();
    let goals = report.goals.iter().chain(report.failed_controls.iter().map(|(goal, _)| goal));
    format!("{fired} of {} properties fire", goals.filter(|goal| is_property(goal)).count())
}

/// How many mutants have each status.
pub fn totals(report: &Report) -> [(usize, &'static str); 4] {
    [MutantStatus::Killed, MutantStatus::Survived(Effect::Adds), MutantStatus::Broken, MutantStatus::Undecided]
        .map(MutantStatus::name)
        .map(|name| (report.mutants.iter().filter(|tested| tested.status.name() == name).count(), name))
}

pub fn diff(pair: &Pair) -> String {
    let edit = |edit: &Edit| format!("@@ {}\n{}", edit.definition, edit.diff());
    pair.mutation.edits.iter().map(edit).collect()
}
