//! The results of `--auto`, as text and as JUnit cases.

use quick_junit::{TestCase, TestCaseStatus};
use tlcrs_check::mutate::Original;
use tlcrs_check::mutate::auto::baseline::{Entry, Judged};
use tlcrs_check::mutate::auto::{MutantResult, MutantStatus, Report};

use super::witness;
use super::words::{EFFECTS, findings, firing, place, totals};
use crate::junit;
use crate::text::indented;
use crate::text::plural;

/// The mutants and the properties. A survivor that the baseline accepts is only counted. With `traces`,
/// a witness has every variable.
pub fn details(original: &Original, report: &Report, judged: Option<&Judged>, traces: bool) -> String {
    let is_shown = |tested: &&MutantResult| judged.is_none_or(|judged| judged.entry(tested).is_none());
    let mutants = |title: &str, status: MutantStatus, detail: &dyn Fn(&MutantResult) -> String| {
        let entry = |tested| format!("{}\n{}", headline(original, tested), indented(&detail(tested)));
        section(title, report.with_status(status).filter(is_shown).map(entry).collect())
    };
    let killers = |tested: &MutantResult| {
        let names: Vec<&str> = tested.killers(&report.goals).iter().map(|(goal, _)| goal.name()).collect();
        format!("by {}", names.join(", "))
    };
    let first_line = |tested: &MutantResult| tested.detail.lines().next().unwrap_or_default().to_owned();
    let mut text = mutants("Killed", MutantStatus::Killed, &killers);
    text += &mutants("Broken, with an error that is no kill", MutantStatus::Broken, &first_line);
    text += &mutants("Undecided", MutantStatus::Undecided, &first_line);
    for (effect, title) in EFFECTS {
        let mut groups = report.survivors(effect);
        groups.values_mut().for_each(|group| group.retain(is_shown));
        groups.retain(|_, group| !group.is_empty());
        if !groups.is_empty() {
            text += &format!("{title} ({}):\n", groups.values().map(Vec::len).sum::<usize>());
        }
        for (definition, group) in groups {
            text += &format!("In {definition} ({}):\n", group.len());
            text.extend(
                group
                    .iter()
                    .map(|tested| format!("{}\n{}", headline(original, tested), indented(&evidence(tested, traces)))),
            );
            text += "\n";
        }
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
    text + &judged.map(|judged| against_baseline(original, judged)).unwrap_or_default()
}

/// A mutant's edit, with its witness or why it has no verdict.
pub(crate) fn evidence(tested: &MutantResult, traces: bool) -> String {
    format!("{}{}{}", tested.defect.edit.diff(), witness::text(tested, traces), tested.detail)
}

fn against_baseline(original: &Original, judged: &Judged) -> String {
    let unused = |entry: &&Entry| {
        let why = entry.why.iter().map(|line| format!("why: {line}\n")).collect::<String>();
        format!("line {}, {}\n{}", entry.line, entry.edit.name(), indented(&(why + &entry.edit.diff())))
    };
    let new = judged.new.iter().map(|tested| format!("{}\n", headline(original, tested)));
    section("Entries of the baseline whose mutants are now killed or gone", judged.unused.iter().map(unused).collect())
        + &section("New survivors, which the baseline does not accept", new.collect())
}

/// `Baseline: 2 new, 70 accepted.`
pub fn baseline_summary(judged: &Judged) -> String {
    let unexplained = judged.accepted.iter().filter(|(_, entry)| entry.why.is_empty()).count();
    let others = [(unexplained, "of those without a reason"), (judged.unused.len(), "no longer needed")];
    let others = others.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!(", {count} {words}"));
    format!("Baseline: {} new, {} accepted{}.", judged.new.len(), judged.accepted.len(), others.collect::<String>())
}

fn headline(original: &Original, tested: &MutantResult) -> String {
    let defect = &tested.defect;
    let place = place(original, tested);
    format!("#{} {place} {}: {}", tested.number, defect.edit.name(), defect.description)
}

fn section(title: &str, entries: Vec<String>) -> String {
    match entries.len() {
        0 => String::new(),
        count => format!("{title} ({count}):\n{}\n", entries.concat()),
    }
}

fn table(report: &Report) -> String {
    let mut rows = vec![["property", "kills", "alone", "most specific"].map(String::from).to_vec()];
    for stats in report.kill_stats() {
        let best = (stats.most_specific)
            .map(|best| format!("#{} {}: {}", best.number, best.defect.edit.name(), best.defect.description));
        let counts = [stats.kills, stats.alone].map(|count| format!("{count:5}"));
        rows.push([stats.goal.name().to_owned()].into_iter().chain(counts).chain(best).collect());
    }
    crate::text::table(&rows)
}

/// The last line, with the totals.
pub fn summary(report: &Report, in_shard: &str) -> String {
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
    let totals = totals(report).map(|(count, name)| format!("{count} {name}")).join(", ");
    format!("{run}{}: {totals}. {}.", in_shard, firing(report))
}

/// A case for each goal. One that never fires is only suspect, so it is skipped and not failed.
/// Each new survivor is a case that fails.
pub fn cases(original: &Original, report: &Report, judged: Option<&Judged>) -> Vec<TestCase> {
    let fired = report.kill_stats().into_iter().map(|stats| {
        let mut status = TestCaseStatus::success();
        if stats.kills == 0 {
            status = TestCaseStatus::skipped();
            status.set_message("no mutant fires it");
        }
        TestCase::new(stats.goal.name(), status)
    });
    let failed = (report.failed_controls.iter())
        .map(|(goal, problem)| TestCase::new(goal.name(), junit::failure("control failed", problem)));
    let new = (judged.iter().flat_map(|judged| &judged.new)).map(|tested| {
        TestCase::new(headline(original, tested), junit::failure("new survivor", &evidence(tested, false)))
    });
    fired.chain(failed).chain(new).collect()
}
