//! What the kill matrix says of each property.

use super::{Cell, Report, Tested};
use crate::mutate::Goal;

/// What the mutants say of one goal.
pub struct Power<'r> {
    pub goal: &'r Goal,
    pub kills: usize,
    /// The mutants among those that no other property kills.
    pub alone: usize,
    /// The other properties that kill all that it kills.
    pub covered_by: Vec<&'r str>,
    /// The mutant that it kills with the fewest others, and the shortest trace.
    pub most_specific: Option<&'r Tested>,
}

impl Power<'_> {
    pub fn never_fires(&self) -> bool {
        *self.goal != Goal::Deadlock && self.kills == 0
    }

    pub fn never_fires_alone(&self) -> bool {
        *self.goal != Goal::Deadlock && self.kills > 0 && self.alone == 0
    }
}

impl Report {
    /// One for each goal.
    pub fn powers(&self) -> Vec<Power<'_>> {
        (0..self.goals.len()).map(|column| self.power(column)).collect()
    }

    fn power(&self, column: usize) -> Power<'_> {
        let kills = |tested: &Tested, column: usize| matches!(tested.cells[column], Cell::Killed(_));
        let killed: Vec<&Tested> = self.mutants.iter().filter(|tested| kills(tested, column)).collect();
        // A deadlock is no property, so it implies none.
        let others = (0..self.goals.len()).filter(|&other| other != column && self.goals[other] != Goal::Deadlock);
        let company = |tested: &Tested| others.clone().filter(|&other| kills(tested, other)).count();
        let covers = |&other: &usize| !killed.is_empty() && killed.iter().all(|tested| kills(tested, other));
        let vagueness = |tested: &&Tested| {
            let unclean = tested.cells.iter().filter(|&&cell| cell != Cell::Holds).count();
            let length = if let Cell::Killed(length) = tested.cells[column] { length } else { 0 };
            (company(tested), unclean, length)
        };
        Power {
            goal: &self.goals[column],
            kills: killed.len(),
            alone: killed.iter().filter(|tested| company(tested) == 0).count(),
            covered_by: others.clone().filter(covers).map(|other| self.goals[other].name()).collect(),
            most_specific: killed.iter().copied().min_by_key(vagueness),
        }
    }
}
