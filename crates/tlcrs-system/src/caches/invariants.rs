//! Checks the invariants in a new state, as far as its step can have changed their truth.
//!
//! Sound because the step starts in a state in which they held. A conjunct whose read set the step does
//! not touch still holds, and so does one that its group has shown to hold under the same key. Only
//! truths are entered: a violation or an error is always found by evaluating the conjunct as it is written.

use std::sync::atomic::Ordering::Relaxed;

use tlcrs_eval::{Cache, Fault, MISS, Machine};
use tlcrs_ir::Optimisations;
use tlcrs_value::{Delta, Edit, Value};

use super::increments::{Step, still_holds};
use super::keys::Keys;
use crate::compiled::Compiled;
use crate::plan::conjuncts::{Conjunct, ConjunctSet};
use crate::plan::groups::ConjunctGroup;
use crate::plan::invariants::InvariantPlan;
use crate::usage::Meter;

/// A group's miss evaluates all its witnesses, and its hit spares only cheap tests.
const GROUP_REWARD: u32 = MISS / 16;

pub(crate) struct InvariantChecker<'s, 'p> {
    compiled: &'s Compiled<'p>,
    plan: &'s InvariantPlan<'p>,
    keys: Keys<'p>,
    /// For the keys of groups, the conjuncts that they show to hold.
    shown: Cache<'p, ConjunctSet>,
}

impl<'s, 'p: 'v, 'v> InvariantChecker<'s, 'p> {
    pub fn new(compiled: &'s Compiled<'p>, plan: &'s InvariantPlan<'p>) -> Self {
        let statistics = &compiled.context.store.statistics;
        Self {
            compiled,
            plan,
            keys: Keys::new(&plan.layout, &compiled.context),
            shown: Cache::new(Optimisations::INVARIANT_GROUPS, 1 << 14, statistics),
        }
    }

    /// The conjuncts that a step can break by changing a variable. It may be known to risk only some.
    #[inline(always)]
    pub fn affected(
        &self,
        variable: u32,
        old: Option<Value<'v>>,
        new: Delta<'v>,
        risk: Option<ConjunctSet>,
    ) -> ConjunctSet {
        let (plan, readers) = (self.plan, self.plan.after_change(variable));
        let after = |edit| match edit {
            Edit::Put(at, _) => plan.after_put(variable, new.origin().key(at as usize), |_| true),
            Edit::Add(_) | Edit::Remove(_) => readers,
        };
        match risk {
            Some(risk) => risk & readers,
            None if plan.tells_entries_apart(variable) && old == Some(new.origin()) => {
                new.edits().fold(0, |due, edit| due | after(edit))
            }
            None => readers,
        }
    }

    /// The conjuncts to check, given those that a step affects.
    #[inline]
    pub fn due(&self, affected: ConjunctSet) -> ConjunctSet {
        // Once the search has gone on past a violation, a parent is no longer known to be good.
        if self.compiled.violated.load(Relaxed) { self.plan.all } else { affected & self.plan.all | self.plan.always }
    }

    /// Checks the conjuncts that are due in the current state, given those that its step affects.
    #[inline]
    pub fn check(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        (affected, step): (ConjunctSet, Option<Step<'v>>),
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        match self.due(affected) {
            0 => Ok(()),
            due => machine.as_successor(|machine| self.check_each(machine, due, step, meter)),
        }
    }

    fn check_each(
        &mut self,
        machine: &mut Machine<'p, 'v>,
        mut due: ConjunctSet,
        step: Option<Step<'v>>,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (mut has_keys, step) = (false, step.filter(|_| !self.compiled.violated.load(Relaxed)));
        for group in &self.plan.groups {
            if group.conjuncts & due != 0 && !self.shown.rests(group.key.site) {
                if !std::mem::replace(&mut has_keys, true) {
                    self.keys.refresh(machine);
                }
                let key = self.keys.key(&group.key);
                due &= !self
                    .shown
                    .look_up(group.key.site, GROUP_REWARD, key)
                    .unwrap_or_else(|| self.show(group, key, machine));
            }
        }
        while due != 0 {
            for conjunct in &self.plan.conjuncts[self.plan.run(due.trailing_zeros())] {
                self.evaluate(machine, conjunct, step, meter)?;
            }
            due &= due - 1;
        }
        Ok(())
    }

    /// An earlier conjunct may guard a witness, so one that fails or takes long just shows nothing.
    #[inline(never)]
    fn show(&mut self, group: &ConjunctGroup<'p>, key: u64, machine: &mut Machine<'p, 'v>) -> ConjunctSet {
        let witnesses =
            group.witnesses.iter().filter(|it| machine.speculate(|m| m.truth_of(&it.root, &[])) == Some(it.truth));
        let shown = witnesses.fold(0, |shown, witness| shown | witness.conjunct);
        self.shown.insert(key, shown);
        shown
    }

    fn evaluate(
        &self,
        machine: &mut Machine<'p, 'v>,
        conjunct: &Conjunct<'p>,
        step: Option<Step<'v>>,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (subject, started) = (&self.compiled.program.invariants[conjunct.formula].subject, meter.start());
        let holds = step.is_some_and(|step| still_holds(machine, conjunct, step) == Some(true))
            || machine.truth_of(&conjunct.root, &[]).map_err(|fail| machine.fault(fail, subject))?;
        meter.invariant_ran(conjunct.formula, started);
        if !holds {
            self.compiled.violated.store(true, Relaxed);
            return Err(Fault::Violation(subject.clone()));
        }
        Ok(())
    }
}
