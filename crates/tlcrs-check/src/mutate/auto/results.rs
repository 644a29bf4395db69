//! What the automatic mutants came to.

use indexmap::IndexMap;

use super::draft::Defect;
use super::graph::Effect;
use crate::mutate::Goal;
use crate::{Counts, Trace};

/// The kill matrix: the result of each mutant for each goal.
#[derive(Default)]
pub struct Report {
    /// The goals that the unchanged spec passes. They are the columns of the kill matrix.
    pub goals: Vec<Goal>,
    /// The other goals, each with what is wrong.
    pub failed_controls: Vec<(Goal, String)>,
    /// The size of the unchanged spec. Without it no mutant is run.
    pub control: Option<Counts>,
    /// How many mutants there are, before any sample or shard is taken.
    pub derived: usize,
    /// The definitions that are not mutated because a property or a constraint uses them too.
    pub shared: Vec<String>,
    /// The mutants that were run. They are the rows.
    pub mutants: Vec<MutantResult>,
}

/// One mutant, and what its check found.
pub struct MutantResult {
    /// Its place among all the derived mutants, from 1.
    pub number: usize,
    /// The change to the spec.
    pub defect: Defect,
    /// One for each goal.
    pub cells: Vec<Cell>,
    /// Its result over all the goals.
    pub status: MutantStatus,
    /// Why it is broken or undecided.
    pub detail: String,
    /// For a survivor, a behaviour that it allows and the spec does not; or, if it only removes
    /// behaviour, one that it has lost.
    pub witness: Option<Trace>,
}

/// The result of one mutant for one goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// The goal holds in the mutant.
    Holds,
    /// By a trace of this many states.
    Killed(usize),
    /// The mutant did not load, or could not be evaluated.
    Error,
    /// The search reached a limit.
    Undecided,
}

/// The result of one mutant over all the goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MutantStatus {
    /// It violates some goal.
    Killed,
    /// Every goal holds in it.
    Survived(Effect),
    /// It violates no goal, and has an error.
    Broken,
    /// It violates no goal so far, and a search reached a limit.
    Undecided,
}

impl MutantStatus {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Survived(_) => "survived",
            Self::Broken => "broken",
            Self::Undecided => "undecided",
        }
    }
}

impl Report {
    /// The survivors that have this effect, by definition. Those with the shortest witnesses come
    /// first, in a group and among the groups: the sooner a defect shows, the more a property is missed.
    pub fn survivors(&self, effect: Effect) -> IndexMap<&str, Vec<&MutantResult>> {
        let mut ranked = Vec::from_iter(self.with_status(MutantStatus::Survived(effect)));
        ranked.sort_by_key(|tested| tested.witness.as_ref().map_or(usize::MAX, |witness| witness.states.len()));
        let mut groups = IndexMap::<_, Vec<_>>::new();
        ranked.into_iter().for_each(|tested| groups.entry(tested.defect.edit.name()).or_default().push(tested));
        groups
    }

    /// All the survivors, in the order in which they deserve attention.
    pub fn ranked(&self) -> Vec<&MutantResult> {
        let effects = [Effect::Adds, Effect::Fairness, Effect::Removes, Effect::Nothing];
        effects.into_iter().flat_map(|effect| self.survivors(effect).into_values().flatten()).collect()
    }

    /// The mutants that have this status.
    pub fn with_status(&self, status: MutantStatus) -> impl Iterator<Item = &MutantResult> {
        self.mutants.iter().filter(move |tested| tested.status == status)
    }
}
