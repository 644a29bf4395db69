//! Checks a counterexample by the definitions alone. It shares no logic with the search for one.

use crate::formula::{Fairness, Formula, Liveness};
use crate::liveness::graph::Graph;
use crate::liveness::lasso::GraphLasso;
use crate::liveness::links::LinkReader;
use crate::outcome::Error;

/// An endless behaviour as its labels.
pub struct Word<'a> {
    /// The bits of the state predicates at each position.
    pub states: Vec<&'a [u64]>,
    /// Those of the action predicates, on the step from each position.
    pub steps: Vec<&'a [u64]>,
    /// The position that follows the last.
    pub cycle: usize,
}

/// The properties that a lasso violates. There are none unless it is a fair behaviour of the graph
/// that satisfies the assumptions.
pub(super) fn violated_properties(question: &Liveness, graph: &Graph, lasso: &GraphLasso) -> Result<Vec<usize>, Error> {
    let mut reader = LinkReader::default();
    let (state_labels, step_labels) = (graph.state_labels.all(), graph.step_labels.all());
    let mut word = Word { states: Vec::new(), steps: Vec::new(), cycle: lasso.prefix.len() };
    let mut connected = lasso.hops().take(1).all(|hop| graph.initial_nodes().contains(&hop.node));
    for (hop, next) in lasso.hops().zip(lasso.hops().skip(1).chain([lasso.cycle[0]])) {
        let (label, links) = reader.node(graph, hop.node)?;
        let link = links[hop.link as usize];
        connected &= link.target == next.node;
        word.states.push(&state_labels[label as usize]);
        word.steps.push(&step_labels[link.label as usize]);
    }
    let allowed = connected
        && question.fairness.iter().all(|fairness| word.is_fair(fairness))
        && question.assumptions.iter().all(|formula| word.truth(formula)[0]);
    let properties = question.properties.iter().enumerate();
    let violated = properties.filter(|(_, property)| allowed && !word.truth(property)[0]);
    Ok(violated.map(|(index, _)| index).collect())
}

fn bits(labels: &[&[u64]], bit: u32) -> Vec<bool> {
    let of = |label: &&[u64]| label[bit as usize / 64] & 1 << (bit % 64) != 0;
    labels.iter().map(of).collect()
}

impl Word<'_> {
    /// Whether it meets a fairness condition.
    pub fn is_fair(&self, fairness: &Fairness) -> bool {
        let enabled = bits(&self.states[self.cycle..], fairness.enabled);
        let excused = match fairness.strong {
            true => !enabled.contains(&true),
            false => enabled.contains(&false),
        };
        excused || bits(&self.steps[self.cycle..], fairness.taken).contains(&true)
    }

    /// The truth of a formula from each position.
    pub fn truth(&self, formula: &Formula) -> Vec<bool> {
        match formula {
            Formula::Constant(truth) => vec![*truth; self.states.len()],
            Formula::State(bit) => bits(&self.states, *bit),
            Formula::Step(bit) => bits(&self.steps, *bit),
            Formula::Not(inner) => self.truth(inner).iter().map(|truth| !truth).collect(),
            Formula::And(parts) => self.any_part(parts, false),
            Formula::Or(parts) => self.any_part(parts, true),
            Formula::Always(inner) => self.any_time(inner, false),
            Formula::Eventually(inner) => self.any_time(inner, true),
        }
    }

    /// `decisive` wherever some part has that value, and its opposite elsewhere.
    fn any_part(&self, parts: &[Formula], decisive: bool) -> Vec<bool> {
        let mut result = vec![!decisive; self.states.len()];
        for part in parts {
            for (result, truth) in result.iter_mut().zip(self.truth(part)) {
                if truth == decisive {
                    *result = decisive;
                }
            }
        }
        result
    }

    /// `decisive` wherever `inner` has that value then or later, and its opposite elsewhere.
    fn any_time(&self, inner: &Formula, decisive: bool) -> Vec<bool> {
        let last = self.truth(inner).iter().rposition(|&truth| truth == decisive);
        let comes = |position| last.is_some_and(|last| last >= self.cycle.min(position));
        let positions = 0..self.states.len();
        positions.map(|position| comes(position) == decisive).collect()
    }
}
