//! What the kill matrix says of each property.

use super::{Cell, MutantResult, Report};
use crate::mutate::Goal;

/// What the mutants say of one goal.
pub struct KillStats<'r> {
    /// The goal.
    pub goal: &'r Goal,
    /// How many mutants violate it.
    pub kills: usize,
    /// The mutants among those that no other property kills.
    pub alone: usize,
    /// The other properties that kill all that it kills.
    pub covered_by: Vec<&'r str>,
    /// The mutant that it kills with the fewest others, and the shortest trace.
    pub most_specific: Option<&'r MutantResult>,
}

impl KillStats<'_> {
    /// Whether it is a property that kills no mutant, and so may be vacuous.
    pub fn never_fires(&self) -> bool {
        *self.goal != Goal::Deadlock && self.kills == 0
    }

    /// Whether it is a property that kills only mutants which another kills too.
    pub fn never_fires_alone(&self) -> bool {
        *self.goal != Goal::Deadlock && self.kills > 0 && self.alone == 0
    }
}

impl Report {
    /// One for each goal.
    pub fn kill_stats(&self) -> Vec<KillStats<'_>> {
        (0..self.goals.len()).map(|column| self.stats_of(column)).collect()
    }

    fn stats_of(&self, column: usize) -> KillStats<'_> {
        let kills = |tested: &MutantResult, column: usize| matches!(tested.cells[column], Cell::Killed(_));
        let killed: Vec<&MutantResult> = self.mutants.iter().filter(|tested| kills(tested, column)).collect();
        // Deadlock is not a property, so it does not count as another killer.
        let others = (0..self.goals.len()).filter(|&other| other != column && self.goals[other] != Goal::Deadlock);
        let other_killers = |tested: &MutantResult| others.clone().filter(|&other| kills(tested, other)).count();
        let covers = |&other: &usize| !killed.is_empty() && killed.iter().all(|tested| kills(tested, other));
        let specificity_rank = |tested: &&MutantResult| {
            let not_holding = tested.cells.iter().filter(|&&cell| cell != Cell::Holds).count();
            let length = if let Cell::Killed(length) = tested.cells[column] { length } else { 0 };
            (other_killers(tested), not_holding, length)
        };
        KillStats {
            goal: &self.goals[column],
            kills: killed.len(),
            alone: killed.iter().filter(|tested| other_killers(tested) == 0).count(),
            covered_by: others.clone().filter(covers).map(|other| self.goals[other].name()).collect(),
            most_specific: killed.iter().copied().min_by_key(specificity_rank),
        }
    }
}
