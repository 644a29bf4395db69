//! Breadth-first search, in TLC's order and with its way of counting.
//!
//! It goes on after a claim has failed, and no longer checks that claim. One search thus tells the
//! result for every config that lists some of the claims.

use std::collections::{BTreeSet, VecDeque};

use crate::evaluate::{Assignment, Evaluator, Step, all};
use crate::fault::{Fault, Result};
use crate::problem::{About, Problem};
use crate::term::Scope;
use crate::value::Value;

/// When the reference stops.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The search ends at the first distinct state beyond so many, as that of tlcrs does.
    pub states: u64,
    /// It gives up, with no result, after evaluating so many terms.
    pub work: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub generated: u64,
    pub distinct: u64,
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub enum Event {
    Exhausted,
    TooManyStates,
    FalseAssumption,
    Violation,
    Deadlock,
    Fault(Fault),
}

/// Something at which a search would stop.
#[derive(Clone, Debug)]
pub struct Finding<'m> {
    pub event: Event,
    /// The claim that is false or has no value. The last finding has none.
    pub claim: Option<&'m str>,
    pub counts: Counts,
    /// The number of states on the way there.
    pub trace: u32,
}

/// The findings in the order in which they are met.
pub fn search<'m>(evaluator: &Evaluator<'m>, problem: &Problem<'m>, most_states: u64) -> Vec<Finding<'m>> {
    let mut search = Search {
        evaluator,
        problem,
        most_states,
        seen: BTreeSet::new(),
        queue: VecDeque::new(),
        counts: Counts::default(),
        level: 0,
        findings: Vec::new(),
    };
    let event = search.run().unwrap_or_else(Event::Fault);
    search.findings.push(Finding { event, claim: None, counts: search.counts, trace: search.level });
    search.findings
}

struct Search<'a, 'm> {
    evaluator: &'a Evaluator<'m>,
    problem: &'a Problem<'m>,
    most_states: u64,
    seen: BTreeSet<Vec<Option<Value>>>,
    /// States with their levels.
    queue: VecDeque<(Vec<Option<Value>>, u32)>,
    counts: Counts,
    /// The level of the state that is being expanded. Initial states are on level 1.
    level: u32,
    findings: Vec<Finding<'m>>,
}

impl Search<'_, '_> {
    fn run(&mut self) -> Result<Event> {
        let model = self.evaluator.model;
        if !all(&model.assumptions, |it| self.evaluator.holds(&Scope::default().term(it), Step::default()))? {
            return Ok(Event::FalseAssumption);
        }
        if self.problem.init.is_empty() {
            return Ok(Event::Exhausted);
        }
        if let Some(event) = self.expand(None)? {
            return Ok(event);
        }
        while let Some((state, level)) = self.queue.pop_front() {
            self.level = level;
            if let Some(event) = self.expand(Some(&state))? {
                return Ok(event);
            }
        }
        Ok(Event::Exhausted)
    }

    /// Visits the successors of a state, or without one, the initial states.
    fn expand(&mut self, from: Option<&Assignment>) -> Result<Option<Event>> {
        let formula = if from.is_some() { &self.problem.next } else { &self.problem.init };
        let mut successors = Vec::new();
        let finished = self.evaluator.states(formula, from, &mut successors);
        for state in &successors {
            self.visit(from, state)?;
            if self.counts.distinct > self.most_states {
                return Ok(Some(Event::TooManyStates));
            }
        }
        finished?;
        let is_stuck = from.is_some() && successors.is_empty();
        Ok((is_stuck && self.evaluator.model.config.check_deadlock != Some(false)).then_some(Event::Deadlock))
    }

    fn visit(&mut self, from: Option<&Assignment>, state: &Assignment) -> Result<()> {
        self.counts.generated += 1;
        let is_allowed = self.problem.allows(self.evaluator, from, state)?;
        let is_new = is_allowed && self.seen.insert(self.identity(state)?);
        if is_new {
            self.counts.distinct += 1;
            self.counts.depth = self.level + 1;
            self.queue.push_back((state.to_vec(), self.level + 1));
        }
        for claim in &self.problem.claims {
            let has_failed = self.findings.iter().any(|finding| finding.claim == Some(claim.name));
            let was_checked = claim.about != About::Steps && is_allowed && !is_new;
            if has_failed || was_checked {
                continue;
            }
            let event = match claim.holds(self.evaluator, from, state) {
                Ok(true) => continue,
                Ok(false) => Event::Violation,
                Err(fault) => Event::Fault(fault),
            };
            self.findings.push(Finding { event, claim: Some(claim.name), counts: self.counts, trace: self.level + 1 });
        }
        Ok(())
    }

    /// What tells a state from the others.
    fn identity(&self, state: &Assignment) -> Result<Vec<Option<Value>>> {
        match &self.problem.view {
            Some(view) => Ok(vec![Some(self.evaluator.value(view, Step::in_state(state))?)]),
            None => Ok(state.to_vec()),
        }
    }
}
