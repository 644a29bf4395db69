//! What a search has done, and what it never exercised.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indexmap::IndexMap;
use tlcrs_eval::{Role, Subject};
use tlcrs_library::Notice;
use tlcrs_model::WarningKind;

use crate::checker::Checker;
use crate::split::premises::{Premise, PremiseKind};
use crate::step::ActionLabel;
use crate::usage::Usage;

impl Checker<'_> {
    /// Each action with its work so far. It is complete once the search has returned.
    pub fn action_usage(&self) -> Vec<(ActionLabel, Usage)> {
        self.compiled.program.actions.iter().map(|action| action.label.owned()).zip(self.usage_from(0)).collect()
    }

    /// Each invariant with its work so far.
    pub fn invariant_usage(&self) -> Vec<(Subject, Usage)> {
        let subjects = self.compiled.program.invariants.iter().map(|invariant| invariant.subject.clone());
        subjects.zip(self.usage_from(self.compiled.program.actions.len())).collect()
    }

    /// How many of the generated states a constraint has rejected, repeats included.
    pub fn cut_states(&self) -> u64 {
        self.compiled.usage.lock().iter().map(|usage| usage.cut).sum::<u64>() + self.compiled.initial_cut.load(Relaxed)
    }

    /// The initial predicate, if the config names a behaviour.
    pub fn init_subject(&self) -> Option<&Subject> {
        self.compiled.program.init.as_ref().map(|init| &init.subject)
    }

    /// The size of the constants, and of the values that states share.
    pub fn shared_bytes(&self) -> usize {
        self.compiled.context.run.heap.bytes()
    }

    /// All that the search has done in this process, for [`Checker::add_work`] in another.
    pub fn work(&self) -> Vec<u64> {
        let usage =
            self.usage_from(0).take(self.compiled.program.actions.len() + self.compiled.program.invariants.len());
        let numbers =
            usage.flat_map(|it| [it.generated, it.distinct, it.cut, it.bytes, it.runs, it.time.as_micros() as u64]);
        let witnesses = self.compiled.context.run.witnesses.iter().map(|count| count.load(Relaxed));
        witnesses
            .chain(self.compiled.premises.iter().map(|premise| premise.settled.load(Relaxed).into()))
            .chain(numbers)
            .collect()
    }

    /// Counts the work of another process as its own, and says whether it was well formed.
    pub fn add_work(&self, work: &[u64]) -> bool {
        let rows = self.compiled.program.actions.len() + self.compiled.program.invariants.len();
        if work.len() != self.compiled.context.run.witnesses.len() + self.compiled.premises.len() + 6 * rows
            || work.iter().any(|number| number >> 53 != 0)
        {
            return false;
        }
        let (witnesses, work) = work.split_at(self.compiled.context.run.witnesses.len());
        for (total, &count) in self.compiled.context.run.witnesses.iter().zip(witnesses) {
            total.fetch_add(count, Relaxed);
        }
        let (settled, usage) = work.split_at(self.compiled.premises.len());
        for (premise, &settled) in self.compiled.premises.iter().zip(settled) {
            premise.settled.fetch_or(settled != 0, Relaxed);
        }
        let mut totals = self.compiled.usage.lock();
        totals.resize(rows, Usage::default());
        for (total, &[generated, distinct, cut, bytes, runs, micros]) in totals.iter_mut().zip(usage.as_chunks().0) {
            *total += Usage { generated, distinct, cut, bytes, runs, time: Duration::from_micros(micros) };
        }
        true
    }

    fn usage_from(&self, first: usize) -> impl Iterator<Item = Usage> + use<> {
        self.compiled.usage.lock().clone().into_iter().chain(std::iter::repeat(Usage::default())).skip(first)
    }

    /// The first `_POSSIBLE` predicate that has held nowhere so far, as a postcondition.
    pub fn without_witness(&self) -> Option<Subject> {
        let mut counted = self.compiled.program.possible.iter().zip(&self.compiled.context.run.witnesses);
        let (predicate, _) = counted.find(|(_, count)| count.load(Relaxed) == 0)?;
        Some(Subject { role: Role::Postcondition, ..predicate.check.subject.clone() })
    }

    /// The actions that took no step, and the premises that never held. It means something only
    /// after a search of every state under [`Settings::vacuity`](tlcrs_library::Settings::vacuity).
    pub fn unexercised(&self) -> Vec<Notice> {
        let mut notices = self.idle_actions();
        let unmet: Vec<&Premise> =
            self.compiled.premises.iter().filter(|premise| !premise.settled.load(Relaxed)).collect();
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
            let kind = match kind {
                PremiseKind::Implies | PremiseKind::LeadsTo => WarningKind::VacuousPremise,
                PremiseKind::NonEmpty => WarningKind::EmptyQuantifier,
            };
            Notice { kind, message, span: *span }
        }));
        notices
    }

    /// A definition is idle if all its instances and disjuncts are. A disjunct of the next-state
    /// relation itself has no name, and stands alone.
    fn idle_actions(&self) -> Vec<Notice> {
        let mut groups = IndexMap::new();
        for (action, (label, usage)) in self.compiled.program.actions.iter().zip(self.action_usage()) {
            let key = (label.name, action.nameless.then_some(label.span));
            let (_, excused) = groups.entry(key).or_insert((label.source, false));
            *excused |= usage.generated > 0 || action.switched_off;
        }
        let idle = groups.into_iter().filter(|(_, (_, excused))| !excused);
        let kind = WarningKind::DeadAction;
        let notice = |((name, disjunct), (span, _)): ((String, Option<_>), _)| match disjunct {
            Some(_) => Notice { kind, message: format!("This part of {name} is never enabled."), span },
            None => Notice { kind, message: format!("The action {name} is never enabled."), span },
        };
        idle.map(notice).collect()
    }
}
