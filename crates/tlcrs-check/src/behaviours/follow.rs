//! The states in which the spec may be, given all that has been observed so far. Each observation takes
//! one such set to the next, so nothing is guessed and nothing has to be taken back.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use tlcrs_eval::{Fault, Role};
use tlcrs_system::stepper::{Arguments, At, Reached, StateSet, Wanted};

use super::entry::Entry;
use super::pattern::{Difference, Extent, Pattern};
use super::session::Session;
use crate::Limit;

/// How often the steps of a spec that draws random numbers are made, before none is taken to fit.
const RANDOM_TRIES: u64 = 1_000;

/// What is observed of one step, in the terms of the model.
#[derive(Clone)]
pub(super) struct Observation<'a> {
    pub entry: &'a Entry,
    /// The operators of which the step has to pass through one. Without any, it may stutter.
    pub operators: Option<&'a FixedBitSet>,
    /// The variables after the step, by their indices.
    pub values: Vec<(usize, &'a Pattern)>,
    /// The ALIAS of the state before the step, whose primes see the one after.
    pub alias: Option<Pattern>,
    pub extent: Extent,
}

/// The first violation or error on the way to a state.
pub(super) struct Flaw {
    pub fault: Fault,
    /// The number of the observation.
    pub position: u64,
    /// The state, after the one before it if there is one.
    pub states: Vec<Vec<u64>>,
}

/// Of the behaviours that explain the observations, which one counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdicts {
    /// A log violates something only if all of them do.
    Best,
    /// A counterexample still stands if any does.
    Worst,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub flaw: Option<Rc<Flaw>>,
    /// The operators that some way to it passes through.
    pub operators: FixedBitSet,
    pub level: u32,
    /// Its number in the layer before.
    pub parent: usize,
}

pub(super) struct Layer {
    pub states: StateSet,
    pub candidates: Vec<Candidate>,
    /// The first error of a way that was given up, and the number of the state that it started from.
    pub error: Option<(Fault, Option<usize>)>,
    verdicts: Verdicts,
}

/// Where a step starts.
#[derive(Clone, Copy)]
struct Source<'a> {
    number: usize,
    state: &'a [u64],
    candidate: &'a Candidate,
}

impl Observation<'_> {
    pub fn wanted(&self) -> Option<Wanted<'_>> {
        let arguments = self.entry.arguments.as_ref().map(|given| given as &dyn Arguments);
        self.operators.map(|operators| Wanted { operators, arguments })
    }

    /// Whether it says more of the action than that it is the next-state relation, which is the first operator.
    pub fn names_action(&self) -> bool {
        self.operators.is_some_and(|operators| !operators.contains(0) || self.entry.arguments.is_some())
    }

    pub fn fits(&self, reached: &mut Reached<'_, '_, '_>) -> bool {
        self.values.iter().all(|(variable, own)| own.fits(reached.variable(*variable), self.extent))
            && self.alias.as_ref().is_none_or(|own| reached.alias_before().is_some_and(|it| own.fits(it, self.extent)))
    }

    pub fn differences(&self, reached: &mut Reached<'_, '_, '_>, names: &[&str]) -> Vec<Difference> {
        let mut differences = Vec::new();
        for (variable, own) in &self.values {
            own.differences(reached.variable(*variable), self.extent, names[*variable], &mut differences);
        }
        if let Some((own, alias)) = self.alias.as_ref().zip(reached.alias_before()) {
            own.differences(alias, self.extent, "ALIAS", &mut differences);
        }
        differences
    }
}

impl Candidate {
    /// How bad the way to it is.
    pub fn rank(&self) -> u8 {
        self.flaw.as_ref().map_or(0, |flaw| match &flaw.fault {
            Fault::Violation(subject) if subject.role != Role::Invariant => 1,
            Fault::Violation(_) => 2,
            Fault::Error(_) => 3,
        })
    }
}

impl Layer {
    pub fn new(verdicts: Verdicts) -> Self {
        Self { states: StateSet::default(), candidates: Vec::new(), error: None, verdicts }
    }

    /// The number of the candidate that counts.
    pub fn decisive(&self) -> Option<usize> {
        let sign = if self.verdicts == Verdicts::Best { 1 } else { -1 };
        (0..self.candidates.len()).min_by_key(|&number| sign * i32::from(self.candidates[number].rank()))
    }

    pub fn at(&self, number: usize) -> At<'_> {
        At { state: self.states.get(number), level: self.candidates[number].level }
    }

    /// Drops the candidates that are not marked.
    pub fn retain(&mut self, session: &mut Session<'_, '_>, kept: &[bool]) {
        let (states, candidates) = (std::mem::take(&mut self.states), std::mem::take(&mut self.candidates));
        for (number, candidate) in candidates.into_iter().enumerate().filter(|(number, _)| kept[*number]) {
            let at = At { state: states.get(number), level: candidate.level };
            session.stepper.stutter(at, &mut |reached| reached.enter(&mut self.states).1);
            self.candidates.push(candidate);
        }
    }

    /// Becomes the initial states, or those of them that fit.
    pub fn begin(
        &mut self,
        session: &mut Session<'_, '_>,
        observed: Option<&Observation<'_>>,
        position: u64,
    ) -> Result<(), Limit> {
        let most = session.most_states();
        let walked = session.stepper.initial(&mut |reached| {
            if observed.is_none_or(|observed| observed.fits(reached)) {
                self.add(reached, None, position);
            }
            self.states.len() <= most
        });
        self.error = walked.err().map(|fault| (fault, None));
        if self.states.len() > most { Err(Limit::States) } else { Ok(()) }
    }

    /// Becomes the states to which an observed step leads from those of another layer.
    pub fn follow(
        &mut self,
        session: &mut Session<'_, '_>,
        before: &Self,
        observed: &Observation<'_>,
        position: u64,
        mut prepare: impl FnMut(&mut Session<'_, '_>, usize),
    ) -> Result<(), Limit> {
        self.states.clear();
        self.candidates.clear();
        self.error = None;
        let (most, seed) = (session.most_states(), session.stepper.seed);
        for attempt in 0..RANDOM_TRIES {
            session.stepper.seed = seed.wrapping_add(attempt);
            for (number, candidate) in before.candidates.iter().enumerate() {
                session.may_go_on()?;
                prepare(session, number);
                let (at, source) = (before.at(number), Source { number, state: before.states.get(number), candidate });
                let mut take = |reached: &mut Reached<'_, '_, '_>| {
                    if observed.fits(reached) {
                        self.add(reached, Some(source), position);
                    }
                    self.states.len() <= most
                };
                if observed.operators.is_none() {
                    session.stepper.stutter(at, &mut take);
                }
                if let Err(fault) = session.stepper.steps(at, observed.wanted(), &mut take) {
                    self.error.get_or_insert((fault, Some(number)));
                }
                if self.states.len() > most {
                    return Err(Limit::States);
                }
            }
            if !self.states.is_empty() || !session.stepper.has_drawn() {
                break;
            }
        }
        session.stepper.seed = seed;
        Ok(())
    }

    /// Adds the states that up to `most` steps through these operators lead to, and says whether more would add any.
    pub fn close(
        &mut self,
        session: &mut Session<'_, '_>,
        operators: &FixedBitSet,
        most: u32,
        position: u64,
    ) -> Result<bool, Limit> {
        let mut fresh: Vec<usize> = (0..self.states.len()).collect();
        let (wanted, room) = (Some(Wanted { operators, arguments: None }), session.most_states());
        for _ in 0..most {
            // A round works from what the one before it found, even where it finds a better way to the same state.
            let sources: Vec<_> = fresh.drain(..).map(|number| (number, self.candidates[number].clone())).collect();
            for (number, candidate) in &sources {
                session.may_go_on()?;
                let state = self.states.get(*number).to_vec();
                let source = Source { number: *number, state: &state, candidate };
                let walked =
                    session.stepper.steps(At { state: &state, level: candidate.level }, wanted, &mut |reached| {
                        fresh.extend(self.add(reached, Some(source), position));
                        self.states.len() <= room
                    });
                if let Err(fault) = walked {
                    self.error.get_or_insert((fault, Some(*number)));
                }
                if self.states.len() > room {
                    return Err(Limit::States);
                }
            }
            fresh.sort_unstable();
            fresh.dedup();
            if fresh.is_empty() {
                break;
            }
        }
        Ok(!fresh.is_empty())
    }

    /// Gives the state's number if it is new, or if this way to it tells anything new.
    fn add(&mut self, reached: &mut Reached<'_, '_, '_>, source: Option<Source<'_>>, position: u64) -> Option<usize> {
        let (number, is_new) = reached.enter(&mut self.states);
        let mut own = match source {
            Some(Source { number, candidate, .. }) => {
                Candidate { level: candidate.level + 1, parent: number, ..candidate.clone() }
            }
            None => Candidate { flaw: None, operators: FixedBitSet::new(), level: 1, parent: 0 },
        };
        reached.operators().for_each(|operator| own.operators.grow_and_insert(operator));
        let is_best = self.verdicts == Verdicts::Best;
        let is_settled = !is_new && is_best && self.candidates[number].rank() <= own.rank();
        if !is_settled && !reached.stutters() {
            let checked = match own.rank() {
                0 => reached.check_invariants().and_then(|()| reached.check_properties()),
                1 if is_best => reached.check_invariants(),
                _ => Ok(()),
            };
            if let Err(fault) = checked {
                let states = source.map(|source| source.state.to_vec()).into_iter().chain([reached.stored()]).collect();
                own.flaw = Some(Rc::new(Flaw { fault, position, states }));
            }
        }
        if is_new {
            self.candidates.push(own);
            return Some(number);
        }
        let known = &mut self.candidates[number];
        let counts = if is_best { own.rank() < known.rank() } else { own.rank() > known.rank() };
        let has_more = !own.operators.is_subset(&known.operators);
        known.operators.union_with(&own.operators);
        if counts {
            (known.flaw, known.level, known.parent) = (own.flaw, own.level, own.parent);
        }
        (counts || has_more).then_some(number)
    }
}
