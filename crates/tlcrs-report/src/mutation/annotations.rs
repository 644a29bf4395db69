//! The results of `tlcrs mutate` as GitHub's annotations.

use std::path::Path;

use tlcrs_check::Location;
use tlcrs_check::mutate::Original;
use tlcrs_check::mutate::auto::baseline::Judged;
use tlcrs_check::mutate::auto::{self, Effect, MutantResult, MutantStatus};
use tlcrs_check::mutate::pairs::{self, Status};
use tlcrs_model::Span;

use super::auto::evidence;
use super::pairs::explanation;
use crate::github::{Level, Place, command};

/// An error for each pair that is not killed: on the text that it edits if it survived, and else on its file.
pub fn pairs(original: &Original, report: &pairs::Report, allow_unpaired: bool) -> Vec<String> {
    let failed = report.pairs.iter().filter(|pair| pair.status != Status::Killed).map(|pair| {
        let edited = pair.mutant.as_ref().and_then(|(_, mutant)| mutant.replaced.first());
        let place = match edited.filter(|_| pair.status == Status::Survived) {
            Some(&span) => at(original, span),
            None => Place::File(pair.file.clone()),
        };
        let title = format!("{}: {}", pair.status.name(), pair.name());
        command(Level::Error, &place, &title, &explanation(pair, false))
    });
    let level = if allow_unpaired { Level::Warning } else { Level::Error };
    let unpaired = report.unpaired.iter().map(|name| {
        command(level, &property(original, name), &format!("unpaired: {name}"), "No mutation names this property.")
    });
    failed.chain(unpaired).collect()
}

/// With a baseline, an error for each new survivor. Without one, a warning for each that adds behaviour
/// or changes fairness. GitHub shows only the first few, so the most pressing come first.
pub fn auto(original: &Original, report: &auto::Report, baseline: Option<(&Path, &Judged)>) -> Vec<String> {
    let mut lines = Vec::from_iter(report.failed_controls.iter().map(|(goal, problem)| {
        command(Level::Error, &property(original, goal.name()), &format!("control failed: {}", goal.name()), problem)
    }));
    let survivor = |level, tested: &MutantResult| {
        let title = format!("{}: {}", tested.status.name(), tested.defect.description);
        command(level, &at(original, tested.defect.span), &title, &evidence(tested, false))
    };
    let is_pressing =
        |tested: &&MutantResult| matches!(tested.status, MutantStatus::Survived(Effect::Adds | Effect::Fairness));
    let is_whole = report.mutants.len() == report.derived;
    for stats in report.kill_stats().iter().filter(|stats| is_whole && report.derived > 0 && stats.never_fires()) {
        let (name, message) = (stats.goal.name(), "No mutant violates this property, so it may be vacuous.");
        lines.push(command(Level::Warning, &property(original, name), &format!("never fires: {name}"), message));
    }
    let Some((file, judged)) = baseline else {
        lines.extend(report.ranked().into_iter().filter(is_pressing).map(|tested| survivor(Level::Warning, tested)));
        return lines;
    };
    lines.extend(judged.new.iter().map(|tested| survivor(Level::Error, tested)));
    lines.extend(judged.unused.iter().map(|entry| {
        let place = Place::Line(file.to_owned(), entry.line);
        command(Level::Warning, &place, "no longer needed", "This entry's mutant is now killed or gone.")
    }));
    lines
}

fn at(original: &Original, span: Span) -> Place {
    Place::Text(Location::new(&original.model.sources, span))
}

/// Where a property is defined. The check for deadlock has only the root module.
fn property(original: &Original, name: &str) -> Place {
    let model = &original.model;
    let named = model.config.invariants.iter().chain(&model.config.properties).find(|named| named.name == name);
    match named {
        Some(named) => at(original, model.defs[named.def.index()].span),
        None => Place::File(original.files().next().map(|(_, root)| root.path.clone()).unwrap_or_default()),
    }
}
