//! The survivors that a team has accepted, so that only new ones fail a run.

mod format;
mod patch;

use super::graph::Effect;
use super::results::{MutantResult, MutantStatus, Report};
pub use format::{Baseline, Entry};
use patch::Patch;

/// A report, held against a baseline.
pub struct Judged<'a> {
    /// The mutants that no property kills and no entry accepts, the most pressing first.
    pub new: Vec<&'a MutantResult>,
    /// The others that no property kills, each with its entry.
    pub accepted: Vec<(&'a MutantResult, &'a Entry)>,
    /// The entries whose mutants are now killed or gone.
    pub unused: Vec<&'a Entry>,
}

impl Judged<'_> {
    /// The entry that accepts a mutant.
    pub fn entry(&self, tested: &MutantResult) -> Option<&Entry> {
        self.accepted.iter().find(|(other, _)| other.number == tested.number).map(|(_, entry)| *entry)
    }

    /// Whether a mutant fails the run.
    pub fn is_new(&self, tested: &MutantResult) -> bool {
        self.new.iter().any(|other| other.number == tested.number)
    }
}

impl Baseline {
    /// Sorts the mutants that no property kills into the accepted and the new. An undecided one is
    /// among them, since it may be a survivor.
    pub fn judge<'a>(&'a self, report: &'a Report) -> Judged<'a> {
        let matches = self.matches(report);
        let (mut new, mut accepted) = (Vec::new(), Vec::new());
        for tested in report.ranked().into_iter().chain(report.with_status(MutantStatus::Undecided)) {
            // What was accepted as harmless needs another look once it adds behaviour.
            let accepts = |entry: &&Entry| entry.status.is_none_or(is_pressing) || !is_pressing(tested.status);
            match self.entries_of(&matches, tested).find(accepts) {
                Some(entry) => accepted.push((tested, entry)),
                None => new.push(tested),
            }
        }
        // A shard or a sample says nothing of the mutants that it leaves out.
        let is_whole = report.derived > 0 && report.mutants.len() == report.derived;
        let is_unused = |found: &[&MutantResult]| match found {
            [] => is_whole,
            _ => !found.iter().any(|tested| is_alive(tested)),
        };
        let unused = self.entries.iter().zip(&matches).filter(|(_, found)| is_unused(found));
        Judged { new, accepted, unused: unused.map(|(entry, _)| entry).collect() }
    }

    /// The baseline that accepts just this report's survivors, in the order of the text. An entry
    /// keeps its reason and its comments, and one without a reason gets `reason`.
    pub fn updated(&self, report: &Report, reason: &str) -> Self {
        let matches = self.matches(report);
        let entry = |tested: &MutantResult| {
            let old = self.entries_of(&matches, tested).next().cloned().unwrap_or_default();
            Entry {
                edit: tested.defect.edit.clone(),
                status: Some(tested.status),
                why: if old.why.is_empty() { Vec::from_iter(reason.lines().map(str::to_owned)) } else { old.why },
                ..old
            }
        };
        let entries = report.mutants.iter().filter(|tested| is_alive(tested)).map(entry).collect();
        Self { comments: self.comments.clone(), entries }
    }

    fn entries_of<'a>(
        &'a self,
        matches: &[Vec<&MutantResult>],
        tested: &MutantResult,
    ) -> impl Iterator<Item = &'a Entry> {
        let is_its = |found: &[&MutantResult]| found.iter().any(|other| other.number == tested.number);
        self.entries.iter().zip(matches).filter(move |(_, found)| is_its(found)).map(|(entry, _)| entry)
    }

    /// For each entry, the mutants that make of its definition what its edit does.
    fn matches<'r>(&self, report: &'r Report) -> Vec<Vec<&'r MutantResult>> {
        let made = |tested: &MutantResult| Patch::new(&tested.defect.edit)?.applied(&tested.defect.context);
        let mutants = Vec::from_iter(report.mutants.iter().map(|tested| (tested, made(tested))));
        let of_entry = |entry: &Entry| {
            let mut alike =
                mutants.iter().filter(|(tested, _)| tested.defect.edit.name() == entry.edit.name()).peekable();
            let wanted = alike.peek().and_then(|(tested, _)| Patch::new(&entry.edit)?.applied(&tested.defect.context));
            let is_same = |tested: &MutantResult| tested.defect.edit.diff() == entry.edit.diff();
            let found = alike.filter(|(tested, made)| (wanted.is_some() && *made == wanted) || is_same(tested));
            found.map(|(tested, _)| *tested).collect()
        };
        self.entries.iter().map(of_entry).collect()
    }
}

fn is_alive(tested: &MutantResult) -> bool {
    matches!(tested.status, MutantStatus::Survived(_) | MutantStatus::Undecided)
}

fn is_pressing(status: MutantStatus) -> bool {
    !matches!(status, MutantStatus::Survived(Effect::Removes | Effect::Nothing))
}
