//! Watches for premises that hold, and tells afterwards what a search never exercised.

use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;
use tlcrs_value::hash;

use crate::facts::variable_bit;
use crate::machine::Machine;
use crate::split::{Premise, PremiseKind};
use crate::{Checker, Notice};

/// How many of the values for which a premise is false are remembered.
const REMEMBERED: usize = 1 << 10;

/// The premises that one worker has not yet seen hold.
pub(super) struct Probes<'s, 'p>(Vec<Probe<'s, 'p>>);

struct Probe<'s, 'p> {
    premise: &'s Premise<'p>,
    /// The variables that it reads, if it depends on nothing else.
    variables: Option<Vec<usize>>,
    /// Hashes of their values where it was false. It is empty until there is one.
    false_at: Vec<u64>,
}

impl<'s, 'p> Probes<'s, 'p> {
    pub fn new(checker: &'s Checker<'p>) -> Self {
        let all = 0..checker.context.model.variables.len();
        let read = |mask: u64| all.clone().filter(|&variable| mask & variable_bit(variable as u32) != 0).collect();
        let probe = |premise: &'s Premise<'p>| {
            let watched =
                premise.root.code.facts.watched_variables().filter(|_| checker.context.settings.uses_caches());
            Probe { premise, variables: watched.map(read), false_at: Vec::new() }
        };
        Self(checker.premises.iter().filter(|premise| !premise.settled.load(Relaxed)).map(probe).collect())
    }

    /// Tries the premises in the machine's current state.
    #[inline]
    pub fn run(&mut self, machine: &mut Machine<'p>) {
        if !self.0.is_empty() {
            self.0.retain_mut(|probe| probe.stays_false(machine));
        }
    }
}

impl<'p> Probe<'_, 'p> {
    fn stays_false(&mut self, machine: &mut Machine<'p>) -> bool {
        let state = machine.state();
        let digest = |variables: &Vec<usize>| variables.iter().fold(1, |sum, &at| hash::entry(sum, state[at].hash()));
        let key = self.variables.as_ref().map(digest);
        if key.is_some_and(|key| self.false_at.get(key as usize % REMEMBERED) == Some(&key)) {
            return true;
        }
        // An error here is none of the check's: it only leaves the question open.
        let mut evaluate = || machine.test_root(self.premise.root).map_err(|fail| machine.take_message(fail));
        if self.premise.settled.load(Relaxed) || evaluate() != Ok(false) {
            self.premise.settled.store(true, Relaxed);
            return false;
        }
        if let Some(key) = key {
            self.false_at.resize(REMEMBERED, 0);
            self.false_at[key as usize % REMEMBERED] = key;
        }
        true
    }
}

impl Checker<'_> {
    /// The actions that took no step, and the premises that never held. It means something only
    /// after a search of every state under [`Settings::vacuity`](crate::Settings::vacuity).
    pub fn unexercised(&self) -> Vec<Notice> {
        let mut notices = self.idle_actions();
        let unmet: Vec<&Premise> = self.premises.iter().filter(|premise| !premise.settled.load(Relaxed)).collect();
        // What is under an empty quantifier needs no warning of its own.
        let outermost = unmet.iter().filter(|premise| {
            !unmet.iter().any(|outer| outer.kind == PremiseKind::NonEmpty && Some(outer.span) == premise.under)
        });
        notices.extend(outermost.map(|Premise { kind, property, span, .. }| {
            let message = match kind {
                PremiseKind::Implies => {
                    format!("In {property}, the left side of => never holds, so its right side is never checked.")
                }
                PremiseKind::LeadsTo => {
                    format!("In {property}, the left side of ~> never holds, so its right side is never checked.")
                }
                PremiseKind::NonEmpty => {
                    format!("In {property}, \\A ranges over a set that is always empty, so its body is never checked.")
                }
            };
            Notice { message, span: *span }
        }));
        notices
    }

    /// A definition is idle if all its instances and disjuncts are. A disjunct of the next-state
    /// relation itself has no name, and stands alone.
    fn idle_actions(&self) -> Vec<Notice> {
        let mut groups = IndexMap::new();
        for (action, (label, usage)) in self.program.actions.iter().zip(self.action_usage()) {
            let key = (label.name, action.nameless.then_some(label.span));
            let (_, excused) = groups.entry(key).or_insert((label.source, false));
            *excused |= usage.generated > 0 || action.switched_off;
        }
        let idle = groups.into_iter().filter(|(_, (_, excused))| !excused);
        let notice = |((name, disjunct), (span, _)): ((String, Option<_>), _)| match disjunct {
            Some(_) => Notice { message: format!("This part of {name} is never enabled."), span },
            None => Notice { message: format!("The action {name} is never enabled."), span },
        };
        idle.map(notice).collect()
    }
}
